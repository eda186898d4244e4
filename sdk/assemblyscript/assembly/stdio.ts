// Standard input and output, by WASI's own calls.

import { fd_read, fd_write } from "./wasi_snapshot_preview1";

const STDIN: u32 = 0;
const STDOUT: u32 = 1;
const NEWLINE: u8 = 0x0a;

// Room for an iovec (address, length) and for the count of bytes moved.
const iovec: usize = memory.data(8);
const done: usize = memory.data(4);

/** Reads into bytes, or writes from them, and returns how many were moved. */
function transfer(fd: u32, bytes: Uint8Array): i32 {
  store<usize>(iovec, bytes.dataStart);
  store<i32>(iovec, bytes.length, 4);
  const errno = fd == STDIN ? fd_read(fd, iovec, 1, done) : fd_write(fd, iovec, 1, done);
  return errno == 0 ? load<i32>(done) : 0;
}

export function readLine(): string {
  let line = new Uint8Array(1024);
  let length = 0;
  while (length == 0 || line[length - 1] != NEWLINE) {
    if (length == line.length) {
      const longer = new Uint8Array(2 * length);
      longer.set(line);
      line = longer;
    }
    const count = transfer(STDIN, line.subarray(length));
    if (count == 0) break;
    length += count;
  }
  return String.UTF8.decode(line.buffer.slice(0, length));
}

export function writeLine(text: string): void {
  let rest = Uint8Array.wrap(String.UTF8.encode(text + "\n", false, String.UTF8.ErrorMode.REPLACE));
  while (rest.length > 0) {
    const count = transfer(STDOUT, rest);
    assert(count > 0, "standard output is closed");
    rest = rest.subarray(count);
  }
}
