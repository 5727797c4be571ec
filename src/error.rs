//! The one error type.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why something could not be done. It prints as one line that names the file, if there is one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    file: Option<PathBuf>,
    cause: String,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        let cause = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        Self { file: None, cause }
    }

    pub(crate) fn at(file: &Path, cause: impl fmt::Display) -> Self {
        Self::new(cause).in_file(file)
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

/// Turns any failure into an [`Error`] about a file.
pub(crate) trait InFile<T> {
    fn in_file(self, file: &Path) -> Result<T>;
}

impl<T, E: fmt::Display + 'static> InFile<T> for Result<T, E> {
    fn in_file(self, file: &Path) -> Result<T> {
        self.map_err(|cause| match (&cause as &dyn std::any::Any).downcast_ref::<Error>() {
            Some(ours) => ours.clone().in_file(file),
            None => Error::at(file, cause),
        })
    }
}

/// Runs code that handles a stranger's bytes, so that a panic in it costs one file and no more.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no detail");
        Err(Error::new(format!("could not be processed; it may be damaged ({text})")))
    })
}
