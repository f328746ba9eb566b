use super::*;
use landingpad::toolchain::{Binary, FileKind, Segment, file_kind, link};

pub const OBJECT: &[u8] = include_bytes!("samples/version1.o");
pub const BINARY: &[u8] = include_bytes!("samples/version1.bin");

fn refusal(bytes: &[u8], kind: FileKind) -> Option<String> {
    match kind {
        FileKind::Object => Object::from_bytes(bytes).err(),
        FileKind::Binary => Binary::from_bytes(bytes).err(),
    }
    .map(|error| error.title)
}

#[test]
fn the_stored_samples_open_and_are_written_back_unchanged() {
    let (object, binary) =
        (Object::from_bytes(OBJECT).unwrap(), Binary::from_bytes(BINARY).unwrap());
    assert_eq!((object.to_bytes(), binary.to_bytes()), (OBJECT.to_vec(), BINARY.to_vec()));
    assert_eq!(link(&[&object], &[]).unwrap(), binary);
    let source = include_str!("samples/version1.asm");
    let fresh = assemble_in(&mut Files::default(), &Isa::standard(), "version1.asm", source);
    assert_eq!(fresh.unwrap().to_bytes(), OBJECT);
    assert_eq!(
        [OBJECT, BINARY, b"RET"].map(file_kind),
        [Some(FileKind::Object), Some(FileKind::Binary), None]
    );
}

#[test]
fn cut_or_damaged_files_are_refused() {
    for (bytes, kind) in [(OBJECT, FileKind::Object), (BINARY, FileKind::Binary)] {
        for at in 0..bytes.len() {
            assert_has(&refusal(&bytes[..at], kind).unwrap(), "is cut short");
            let mut damaged = bytes.to_vec();
            damaged[at] ^= 0x10;
            let expected = match at {
                0..4 => "is not a Landingpad",
                4..8 => "has format version",
                8..12 => "file is",
                _ => "is corrupt",
            };
            assert_has(&refusal(&damaged, kind).unwrap(), expected);
        }
    }
    assert_eq!(refusal(BINARY, FileKind::Object).unwrap(), "this is not a Landingpad object file");
}

#[test]
fn damage_under_a_right_checksum_never_panics() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..10_000 {
        let mut bytes = if random.bool() { OBJECT } else { BINARY }.to_vec();
        let at = random.usize(16..bytes.len());
        bytes[at] = if random.bool() { random.u8(..) } else { random.u8(..8) };
        let checksum = miniz_oxide::mz_adler32_oxide(1, &bytes[16..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        let linked = Object::from_bytes(&bytes).ok().and_then(|object| link(&[&object], &[]).ok());
        match linked.or_else(|| Binary::from_bytes(&bytes).ok()) {
            Some(binary) => drop(Segment::ALL.map(|segment| binary.relocated(segment, 0x10000))),
            None => refused += 1,
        }
    }
    assert!(refused > 1000);
}
