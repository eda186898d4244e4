// The compiler names an import's module after the file that declares it.

export declare function fd_read(fd: u32, buffers: usize, count: u32, done: usize): u32;
export declare function fd_write(fd: u32, buffers: usize, count: u32, done: usize): u32;
