fn main() {
    ferry_generator::build_library(ferry_generator::Abi::Standard, "libmpi_abi.so.1");
}
