//! The `scoresheet` program.

fn main() -> std::process::ExitCode {
    scoresheet::run_command_line()
}
