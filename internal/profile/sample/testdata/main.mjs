// Runs the samples, which the test puts in a folder for each profile, on the requests in stdin.
import { json } from "node:stream/consumers";

const verdicts = [];
for (const request of await json(process.stdin)) {
  const { verify } = await import(`./${request.profile}/verify.mjs`);
  verdicts.push(verify(request.secret, request.headers, Buffer.from(request.body)));
}
console.log(JSON.stringify(verdicts));
