//! The `scoresheet` program.

fn main() -> std::process::ExitCode {
    // Once so large a block has been freed, glibc keeps smaller ones for later use, which saves page faults.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
    scoresheet::run_command_line()
}
