fn main() {
    ferry_generator::build_library(ferry_generator::Abi::OpenMpi, "libmpi.so.40");
}
