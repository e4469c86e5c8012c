fn main() {
    ferry_generator::build_library(ferry_generator::Abi::Mpich, "libmpi.so.12");
}
