fn main() {
    ferry_generator::build_core();
}
