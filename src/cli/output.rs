//! Results go to standard output or a file, and everything else to standard error.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;

use crate::chess::tags::turns_text;
use crate::error::{Error, Result};
use crate::native::files;

pub fn write(file: Option<&Path>, bytes: &[u8]) -> Result<()> {
    if let Some(file) = file.filter(|file| *file != Path::new("-")) {
        return files::replace(file, bytes);
    }
    let mut out = std::io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        // Whoever closed the pipe has all that they want.
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io(format!("standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// A path as one word of a command for the user's shell.
pub fn quoted(path: &Path) -> String {
    let dot =
        if path.as_os_str().as_encoded_bytes().starts_with(b"-") { Path::new(".") } else { Path::new("") };
    shell_escape::escape(dot.join(path).to_string_lossy()).into_owned()
}

pub fn percent(chance: f32) -> String {
    format!("{:.0}%", (100.0 * chance).floor())
}

pub fn uses_colour() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_capable = is_set("WT_SESSION") || std::env::var_os("TERM").is_some_and(|term| term != "dumb");
    std::io::stderr().is_terminal() && is_capable && !is_set("NO_COLOR")
}

#[derive(Clone, Copy)]
pub struct Messages {
    pub quiet: bool,
}

fn print(label: &str, colour: u8, text: impl Display) {
    let text = text.to_string().replace(|c: char| (c.is_control() && c != '\n') || turns_text(c), "?");
    let label = if uses_colour() && !label.is_empty() {
        format!("\x1b[1;{colour}m{label}\x1b[0m")
    } else {
        label.to_owned()
    };
    // There is nowhere left to report that standard error is closed.
    let _ = writeln!(std::io::stderr(), "{label}{text}");
}

impl Messages {
    pub fn error(self, text: impl Display) {
        print("error: ", 31, text);
    }

    pub fn warning(self, text: impl Display) {
        if !self.quiet {
            print("warning: ", 33, text);
        }
    }

    pub fn note(self, text: impl Display) {
        if !self.quiet {
            print("", 0, text);
        }
    }
}
