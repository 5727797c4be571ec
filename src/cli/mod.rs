//! The command line. It parses arguments, calls the library and prints; it holds no logic.

mod args;
mod batch;
mod convert;
mod dialogue;
mod inline;
mod output;
mod progress;
mod read;
mod review;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use args::{Arguments, Command};
use output::Messages;

use crate::error::{Error, Result};

/// Whether every input was read.
type Outcome = Result<bool>;

/// Runs the `scoresheet` program with the arguments of this process.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse_from(review::by_default(std::env::args_os().collect()));
    let messages = Messages { quiet: arguments.quiet };
    // A panic is caught and reported as the failure of one file, so the default report is noise.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    match crate::error::guarded(|| run(arguments.command, messages)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            messages.error(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command, messages: Messages) -> Outcome {
    let mut text = Vec::new();
    match command {
        Command::Read(arguments) => return read::run(arguments, messages),
        Command::Batch(arguments) => return batch::run(arguments, messages),
        Command::Review(arguments) => return review::run(arguments, messages),
        Command::Merge(arguments) => return batch::merge(&arguments, messages),
        Command::Publish(arguments) => return batch::publish(&arguments, messages),
        Command::Export(arguments) => return batch::export(&arguments, messages),
        Command::Convert(arguments) => return convert::run(&arguments, messages),
        Command::Languages => text = convert::table().into_bytes(),
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Arguments::command(), "scoresheet", &mut text)
        }
        Command::Man => manual(&mut text).map_err(Error::bug)?,
        #[cfg(feature = "tools")]
        Command::Tool(tool) => crate::tools::run(tool)?,
    }
    output::write(None, &text).map(|()| true)
}

/// One page, with every command's options on it.
fn manual(out: &mut Vec<u8>) -> std::io::Result<()> {
    let mut program = Arguments::command().disable_help_subcommand(true);
    program.build();
    clap_mangen::Man::new(program.clone()).render(out)?;
    for command in program.get_subcommands().filter(|command| !command.is_hide_set()) {
        let (page, mut sections) = (clap_mangen::Man::new(command.clone()), Vec::new());
        page.render_synopsis_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        out.extend(format!(".SH \"SCORESHEET {}\"\n", command.get_name().to_uppercase()).bytes());
        out.extend(String::from_utf8_lossy(&sections).replace(".SH", ".SS").bytes());
    }
    Ok(())
}
