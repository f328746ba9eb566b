//! The `landingpad` command, run as a user would run it.

mod commands;
mod limits;
mod names;
mod ordinary_files;

use crate::harness::{Ran, capture};
use std::process::Command;
use tempfile::TempDir;

/// A folder of files in which to run the command.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text.as_bytes()));
        folder
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        std::fs::read(self.0.path().join(name)).ok()
    }

    /// Runs a shell line in which `landingpad` is the command under test.
    pub fn shell(&self, line: &str, stdin: &str) -> Ran {
        let command = std::path::Path::new(env!("CARGO_BIN_EXE_landingpad"));
        let path =
            format!("{}:{}", command.parent().unwrap().display(), std::env::var("PATH").unwrap());
        capture(Command::new("sh").current_dir(&self.0).env("PATH", path).args(["-c", line]), stdin)
    }

    pub fn landingpad(&self, arguments: &str) -> Ran {
        self.shell(&format!("landingpad {arguments}"), "")
    }
}

impl Ran {
    #[track_caller]
    pub fn prints(&self, stdout: &str) {
        assert_eq!((self.stdout.as_str(), self.status), (stdout, 0), "{}", self.stderr);
    }

    #[track_caller]
    pub fn fails(&self, status: i32, message: &str) {
        let start: String = self.stderr.chars().take(2000).collect();
        assert!(
            self.status == status && self.stderr.contains(message),
            "status {}: {start}",
            self.status
        );
    }
}
