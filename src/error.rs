//! The one error type.

use std::fmt;
use std::path::{Path, PathBuf};

/// What sort of failure an [`Error`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A picture, a text, an option or a correction cannot be used.
    BadInput,
    /// A file of a workspace is not as it was written.
    DamagedStore,
    /// Someone else changed the same thing first.
    Conflict,
    /// The system could not read or write.
    Io,
    /// A fault of this program.
    Bug,
}

/// Why something could not be done. It prints as one line that names the file, if there is one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    file: Option<PathBuf>,
    cause: String,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        let cause = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        Self { kind, file: None, cause }
    }

    pub(crate) fn input(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::BadInput, cause)
    }

    pub(crate) fn io(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Io, cause)
    }

    pub(crate) fn bug(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Bug, format!("a bug in scoresheet, and no fault of the input ({cause})"))
    }

    /// Bad input in a file.
    pub(crate) fn at(file: &Path, cause: impl fmt::Display) -> Self {
        Self::input(cause).in_file(file)
    }

    /// Says where in its file the cause lies, such as "page 2".
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self { cause: format!("{place}: {}", self.cause), ..self }
    }

    /// What sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    /// The file that caused the error.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display().to_string().replace(char::is_control, "?"))?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}

/// Names the file that a failure is about.
pub(crate) trait InFile<T> {
    fn in_file(self, file: &Path) -> Result<T>;
}

impl<T> InFile<T> for Result<T> {
    fn in_file(self, file: &Path) -> Result<T> {
        self.map_err(|error| error.in_file(file))
    }
}

impl<T> InFile<T> for std::io::Result<T> {
    fn in_file(self, file: &Path) -> Result<T> {
        self.map_err(Error::io).in_file(file)
    }
}

/// The result of some work, or the message of its panic.
pub(crate) fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no detail").to_owned()
    })
}

/// Runs our own code so that a panic in it costs one item and no more.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    caught(work).map_err(Error::bug)?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_own_panic_is_a_bug_and_blames_no_file() {
        let error = guarded::<()>(|| panic!("index out of range")).unwrap_err();
        assert!(error.kind() == ErrorKind::Bug && !error.to_string().contains("damaged"), "{error}");
    }
}
