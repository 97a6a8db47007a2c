fn main() -> std::process::ExitCode {
    voicerig::main()
}
