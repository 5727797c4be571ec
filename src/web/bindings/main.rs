//! Writes the JavaScript that calls a WebAssembly file into a folder. It is `wasm-bindgen` without its other tools.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, file, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give FILE and FOLDER".into());
    };
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    Ok(bindings.input_path(file).out_name("core").web(true)?.typescript(true).generate(folder)?)
}
