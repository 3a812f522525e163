fn main() {
    // The JVM unloads a library with its class loader, but threads may still hold destructors
    // that live in it. Running one of those after the code is gone would crash the process.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
}
