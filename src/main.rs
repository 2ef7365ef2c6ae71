//! The `quadlife` command.

fn main() -> std::process::ExitCode {
    quadlife::main()
}
