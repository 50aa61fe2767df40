#include "formats/elf.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    const icd::MemorySource source({data, size});
    if (const auto elf = icd::ElfFile::parse(source)) {
        elf->architecture();
        elf->exports("fixture_outer");
        elf->soname();
        elf->needed();
        elf->rpath();
        elf->runpath();
        elf->needed_versions();
        elf->defined_versions();
    }
    return 0;
}
