//! Standard input and output. On Wasm they are WASI's own calls, because the standard
//! library has none on `wasm32-unknown-unknown`.

pub fn read_line() -> Vec<u8> {
    let mut line = Vec::new();
    let mut chunk = [0; 4096];
    while line.last() != Some(&b'\n') {
        match sys::read(&mut chunk) {
            0 => break,
            n => line.extend_from_slice(&chunk[..n]),
        }
    }
    line
}

pub fn write(mut bytes: &[u8]) {
    while !bytes.is_empty() {
        let n = sys::write(bytes);
        assert!(n > 0, "standard output is closed");
        bytes = &bytes[n..];
    }
}

#[cfg(target_family = "wasm")]
mod sys {
    /// WASI's iovec: an address and a length.
    #[repr(C)]
    struct Buffer(*const u8, usize);

    #[link(wasm_import_module = "wasi_snapshot_preview1")]
    unsafe extern "C" {
        fn fd_read(fd: u32, buffers: *const Buffer, count: usize, done: *mut usize) -> u32;
        fn fd_write(fd: u32, buffers: *const Buffer, count: usize, done: *mut usize) -> u32;
    }

    pub fn read(into: &mut [u8]) -> usize {
        let mut done = 0;
        // SAFETY: the host writes only within `into` and to `done`, which stays 0 on failure.
        unsafe { fd_read(0, &Buffer(into.as_mut_ptr(), into.len()), 1, &mut done) };
        done
    }

    pub fn write(from: &[u8]) -> usize {
        let mut done = 0;
        // SAFETY: the host reads only within `from`, and writes only to `done`.
        unsafe { fd_write(1, &Buffer(from.as_ptr(), from.len()), 1, &mut done) };
        done
    }
}

#[cfg(not(target_family = "wasm"))]
mod sys {
    use std::io::{Read, Write, stdin, stdout};

    pub fn read(into: &mut [u8]) -> usize {
        stdin().read(into).unwrap_or(0)
    }

    pub fn write(from: &[u8]) -> usize {
        stdout().write(from).unwrap_or(0)
    }
}
