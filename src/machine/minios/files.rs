//! The program's files, all in memory: one flat folder, and a table of descriptors.
//!
//! Contents are shared with snapshots until they are written to.

use std::rc::Rc;

const FIRST_DESCRIPTOR: u64 = 3;
const MAX_OPEN: usize = 1024;
const MAX_FILES: usize = 4096;
const MAX_NAME_BYTES: usize = 255;
/// How much a program may add to its files.
const MAX_WRITTEN_BYTES: usize = 64 << 20;

const READ: u64 = 1;
const WRITE: u64 = 2;
const CREATE: u64 = 4;
const TRUNCATE: u64 = 8;
const APPEND: u64 = 16;
const MUST_BE_NEW: u64 = 32;

/// Numbered as Linux's `errno`.
#[derive(Clone, Copy, Debug)]
pub(in crate::machine) enum Error {
    NoSuchFile = 2,
    BadDescriptor = 9,
    Exists = 17,
    Invalid = 22,
    TooManyOpen = 24,
    NoSpace = 28,
    CannotSeek = 29,
    NameTooLong = 36,
}

#[derive(Clone, Copy)]
struct Open {
    file: usize,
    position: u64,
    flags: u64,
}

#[derive(Clone, Default)]
struct File {
    /// `None` once it is removed. It lives on until its last descriptor is closed.
    name: Option<Rc<[u8]>>,
    contents: Rc<Vec<u8>>,
}

#[derive(Clone, Default)]
pub(in crate::machine) struct FileSystem {
    files: Vec<File>,
    open: Vec<Option<Open>>,
    /// How many more bytes the files may hold.
    room: usize,
}

/// `./data.txt` is `data.txt`.
fn plain(mut name: &[u8]) -> &[u8] {
    while let Some(rest) = name.strip_prefix(b"./") {
        name = rest;
    }
    name
}

impl FileSystem {
    pub fn new(given: Vec<(String, Vec<u8>)>) -> FileSystem {
        let file = |(name, contents): (String, _)| File {
            name: Some(plain(name.as_bytes()).into()),
            contents: Rc::new(contents),
        };
        FileSystem {
            files: given.into_iter().map(file).collect(),
            open: Vec::new(),
            room: MAX_WRITTEN_BYTES,
        }
    }

    pub fn contents(&self, name: &[u8]) -> Option<&[u8]> {
        Some(&self.files[self.find(name).ok()?].contents)
    }

    /// The size of the contents that this copy does not share with an earlier one.
    pub fn bytes_apart_from(&self, earlier: &FileSystem) -> usize {
        let shared = |index: usize, file: &File| {
            earlier
                .files
                .get(index)
                .is_some_and(|other| Rc::ptr_eq(&other.contents, &file.contents))
        };
        self.files
            .iter()
            .enumerate()
            .filter(|(index, file)| !shared(*index, file))
            .map(|(_, file)| file.contents.len())
            .sum()
    }

    pub fn open(&mut self, name: &[u8], flags: u64) -> Result<u64, Error> {
        let free = self.open.iter().position(Option::is_none).unwrap_or(self.open.len());
        let file = match self.find(name) {
            _ if free == MAX_OPEN => return Err(Error::TooManyOpen),
            Ok(_) if flags & MUST_BE_NEW != 0 => return Err(Error::Exists),
            Err(_) if flags & CREATE != 0 => self.create(name)?,
            found => found?,
        };
        if flags & TRUNCATE != 0 {
            self.empty(file);
        }
        self.open.resize(self.open.len().max(free + 1), None);
        self.open[free] = Some(Open { file, position: 0, flags });
        Ok(FIRST_DESCRIPTOR + free as u64)
    }

    pub fn close(&mut self, descriptor: u64) -> Result<u64, Error> {
        if descriptor >= FIRST_DESCRIPTOR {
            let file = self.descriptor(descriptor, 0)?.file;
            self.open[(descriptor - FIRST_DESCRIPTOR) as usize] = None;
            self.free_if_unused(file);
        }
        Ok(0)
    }

    /// What a read would give. It does not move the position.
    pub fn peek(&mut self, descriptor: u64, length: u64) -> Result<&[u8], Error> {
        let open = *self.descriptor(descriptor, READ)?;
        let contents = &self.files[open.file].contents;
        let clamp = |position: u64| position.min(contents.len() as u64) as usize;
        Ok(&contents[clamp(open.position)..clamp(open.position.saturating_add(length))])
    }

    pub fn write(&mut self, descriptor: u64, bytes: &[u8]) -> Result<u64, Error> {
        let open = *self.descriptor(descriptor, WRITE)?;
        let contents = &mut self.files[open.file].contents;
        let start = if open.flags & APPEND != 0 { contents.len() as u64 } else { open.position };
        let end = start + bytes.len() as u64;
        let growth = end.saturating_sub(contents.len() as u64);
        self.room = (self.room as u64).checked_sub(growth).ok_or(Error::NoSpace)? as usize;
        let contents = Rc::make_mut(contents);
        contents.resize(contents.len() + growth as usize, 0);
        contents[start as usize..end as usize].copy_from_slice(bytes);
        self.descriptor(descriptor, 0)?.position = end;
        Ok(bytes.len() as u64)
    }

    pub fn seek(&mut self, descriptor: u64, offset: i64, origin: u64) -> Result<u64, Error> {
        if descriptor < FIRST_DESCRIPTOR {
            return Err(Error::CannotSeek);
        }
        let open = *self.descriptor(descriptor, 0)?;
        let from = match origin {
            0 => 0,
            1 => open.position,
            2 => self.files[open.file].contents.len() as u64,
            _ => return Err(Error::Invalid),
        };
        let position = (from as i64).checked_add(offset).filter(|&position| position >= 0);
        let position = position.ok_or(Error::Invalid)? as u64;
        self.descriptor(descriptor, 0)?.position = position;
        Ok(position)
    }

    pub fn remove(&mut self, name: &[u8]) -> Result<u64, Error> {
        let file = self.find(name)?;
        self.files[file].name = None;
        self.free_if_unused(file);
        Ok(0)
    }

    pub fn rename(&mut self, old: &[u8], new: &[u8]) -> Result<u64, Error> {
        let (file, name) = (self.find(old)?, checked_name(new)?);
        if self.find(new).is_ok_and(|replaced| replaced != file) {
            self.remove(new)?;
        }
        self.files[file].name = Some(name);
        Ok(0)
    }

    fn find(&self, name: &[u8]) -> Result<usize, Error> {
        self.files
            .iter()
            .position(|file| file.name.as_deref() == Some(plain(name)))
            .ok_or(Error::NoSuchFile)
    }

    fn create(&mut self, name: &[u8]) -> Result<usize, Error> {
        let name = checked_name(name)?;
        let file =
            (0..self.files.len()).find(|&file| self.is_unused(file)).unwrap_or(self.files.len());
        if file >= MAX_FILES {
            return Err(Error::NoSpace);
        }
        self.files.resize_with(self.files.len().max(file + 1), File::default);
        self.files[file].name = Some(name);
        Ok(file)
    }

    fn is_unused(&self, file: usize) -> bool {
        self.files[file].name.is_none() && self.open.iter().flatten().all(|open| open.file != file)
    }

    fn free_if_unused(&mut self, file: usize) {
        if self.is_unused(file) {
            self.empty(file);
        }
    }

    fn empty(&mut self, file: usize) {
        self.room += std::mem::take(&mut self.files[file].contents).len();
    }

    /// An open descriptor, which must have been opened with the `needed` flags.
    fn descriptor(&mut self, descriptor: u64, needed: u64) -> Result<&mut Open, Error> {
        let index = usize::try_from(descriptor.wrapping_sub(FIRST_DESCRIPTOR)).ok();
        let open = index.and_then(|index| self.open.get_mut(index)?.as_mut());
        open.filter(|open| open.flags & needed == needed).ok_or(Error::BadDescriptor)
    }
}

fn checked_name(name: &[u8]) -> Result<Rc<[u8]>, Error> {
    match plain(name) {
        [] => Err(Error::NoSuchFile),
        name if name.len() > MAX_NAME_BYTES => Err(Error::NameTooLong),
        name => Ok(name.into()),
    }
}
