// Runs the verify function of docs/verifying.md, which the test puts beside this file, on the requests in stdin.
import { json } from "node:stream/consumers";
import { verify } from "./verify.mjs";

const requests = await json(process.stdin);
console.log(JSON.stringify(requests.map((r) => verify(r.secret, r.headers, Buffer.from(r.body)))));
