//! What the program has printed and the caller has not yet taken, with both streams in order.

/// With this much waiting, the machine pauses so that it can be taken.
const FULL_BYTES: usize = 64 << 10;
/// What a recording machine keeps at least; it keeps at most twice as much.
const KEPT_BYTES: usize = 128 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// Bytes written to one stream with nothing of the other between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk {
    pub stream: Stream,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Default)]
pub(in crate::machine) struct Output {
    chunks: Vec<Chunk>,
    /// The memory that the chunks take.
    size: usize,
    dropped: u64,
}

impl Output {
    pub fn write(&mut self, stream: Stream, bytes: &[u8]) {
        self.size += bytes.len();
        match self.chunks.last_mut() {
            _ if bytes.is_empty() => {}
            Some(last) if last.stream == stream => last.bytes.extend_from_slice(bytes),
            _ => {
                self.size += size_of::<Chunk>();
                self.chunks.push(Chunk { stream, bytes: bytes.to_vec() });
            }
        }
    }

    pub fn keep_only_the_end(&mut self) {
        if self.size <= 2 * KEPT_BYTES {
            return;
        }
        let mut excess = self.size - KEPT_BYTES;
        self.chunks.retain_mut(|chunk| {
            // Cut between characters, not inside one.
            let rest = chunk.bytes.iter().skip(excess).take(3);
            let cut =
                chunk.bytes.len().min(excess + rest.take_while(|&&byte| byte >> 6 == 2).count());
            let cut = if excess == 0 { 0 } else { cut };
            chunk.bytes = chunk.bytes.split_off(cut);
            let freed = cut + if chunk.bytes.is_empty() { size_of::<Chunk>() } else { 0 };
            (excess, self.size) = (excess.saturating_sub(freed), self.size - freed);
            self.dropped += cut as u64;
            !chunk.bytes.is_empty()
        });
    }

    pub fn take(&mut self) -> Vec<Chunk> {
        self.size = 0;
        std::mem::take(&mut self.chunks)
    }

    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    pub fn is_full(&self) -> bool {
        self.size >= FULL_BYTES
    }
}
