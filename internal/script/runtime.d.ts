// What tsc must know to check runtime.js.

/** All that runtime.js can ask of Go. See vm.go. */
interface Host {
  (action: "log", text: string): boolean;
  (action: "hide" | "restore", text: string): string;
}

// The engine has these, and TypeScript 5's library does not.
interface Uint8Array {
  toBase64(): string;
}
interface Uint8ArrayConstructor {
  fromBase64(text: string): Uint8Array;
}
