#include "carried/watcher/linux/symbols.h"

#include "carried/watcher/host.h"
#include "carried/watcher/linux/system.h"

#include <sys/mman.h>

// glibc has the first of these, and musl the second.
extern "C" [[gnu::weak]] r_debug glibcs_objects asm("_r_debug");
extern "C" [[gnu::weak]] r_debug* musls_objects asm("_dl_debug_addr");

namespace icd::watcher {
namespace {

using Symbol = ElfW(Sym);

template <class Type>
Type* at(uintptr_t address) {
    return reinterpret_cast<Type*>(address); // NOLINT(performance-no-int-to-ptr)
}

uintptr_t dynamic_value(const link_map& library, long tag) {
    for (const ElfW(Dyn)* entry = library.l_ld; entry && entry->d_tag != DT_NULL; ++entry)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/// The dynamic linker relocates these addresses in place, except where the section is read-only.
template <class Type>
Type* table_of(const link_map& library, long tag) {
    const uintptr_t address = dynamic_value(library, tag);
    return address == 0 ? nullptr : at<Type>(address + (address < library.l_addr ? library.l_addr : 0));
}

Symbol* symbol_in(const link_map& library, const char* name) {
    auto* symbols = table_of<Symbol>(library, DT_SYMTAB);
    const auto* names = table_of<const char>(library, DT_STRTAB);
    const auto* versions = table_of<const ElfW(Half)>(library, DT_VERSYM);
    const auto is_it = [&](uint32_t i) {
        const bool is_old_version = versions && (versions[i] & 0x8000) != 0;
        return symbols[i].st_shndx != SHN_UNDEF && !is_old_version && equal(names + symbols[i].st_name, name);
    };
    if (const auto* table = table_of<const uint32_t>(library, DT_GNU_HASH)) {
        uint32_t hash = 5381;
        for (const char* letter = name; *letter != '\0'; ++letter)
            hash = hash * 33 + static_cast<unsigned char>(*letter);
        const uint32_t* buckets = table + 4 + table[2] * (sizeof(void*) / sizeof(uint32_t));
        const uint32_t* chain = buckets + table[0] - table[1];
        for (uint32_t i = table[0] == 0 ? 0 : buckets[hash % table[0]]; i != 0; i = (chain[i] & 1) != 0 ? 0 : i + 1)
            if (is_it(i))
                return &symbols[i];
    } else if (const auto* old_table = table_of<const uint32_t>(library, DT_HASH)) {
        for (uint32_t i = 1; i < old_table[1]; ++i)
            if (is_it(i))
                return &symbols[i];
    }
    return nullptr;
}

int protection_at(const link_map& library, const void* address) {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - library.l_addr;
    const auto* header = at<const ElfW(Ehdr)>(library.l_addr);
    const auto* segments = at<const ElfW(Phdr)>(library.l_addr + header->e_phoff);
    for (const auto* segment = segments; segment < segments + header->e_phnum; ++segment)
        if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz)
            return PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) | (segment->p_flags & PF_X ? PROT_EXEC : 0);
    return PROT_READ;
}

template <class Test>
const link_map* object_where(const link_map* object, Test test) {
    while (object && !test(*object))
        object = object->l_next;
    return object;
}

} // namespace

const link_map* first_object() {
    return &glibcs_objects ? glibcs_objects.r_map : &musls_objects ? musls_objects->r_map : nullptr;
}

const link_map* own_object() {
    return object_where(first_object(), [](const link_map& object) { return object.l_ld == _DYNAMIC; });
}

const char* path_of(const link_map* object) {
    return !object ? "" : object == first_object() ? own_executable() : object->l_name;
}

void* address_in(const link_map& library, const char* name) {
    const Symbol* symbol = symbol_in(library, name);
    return symbol ? at<void>(library.l_addr + symbol->st_value) : nullptr;
}

void* next_definition(const char* name) {
    const link_map* own = own_object();
    const link_map* next =
        object_where(own ? own->l_next : nullptr, [&](const link_map& object) { return symbol_in(object, name); });
    return next ? address_in(*next, name) : nullptr;
}

const link_map* c_library_with(const char* name) {
    return object_where(first_object(), [&](const link_map& object) {
        return (find(object.l_name, "/libc.so.6") || find(object.l_name, "/libdl.so.2")) && symbol_in(object, name);
    });
}

const char* loader_needed_by(const link_map& object) {
    const auto* names = table_of<const char>(object, DT_STRTAB);
    for (const ElfW(Dyn)* entry = object.l_ld; entry && entry->d_tag != DT_NULL; ++entry)
        if (entry->d_tag == DT_NEEDED && find(names + entry->d_un.d_val, "libOpenCL"))
            return names + entry->d_un.d_val;
    return nullptr;
}

void rebind(const link_map& object, void* (*replacement_for)(const void*)) {
    const auto* symbols = table_of<const Symbol>(object, DT_SYMTAB);
    const auto* names = table_of<const char>(object, DT_STRTAB);
    const auto rebind_table = [&](long tag, long size_tag) {
        const auto* first = table_of<const Elf64_Rela>(object, tag);
        for (size_t i = 0; first && i < dynamic_value(object, size_tag) / sizeof *first; ++i) {
            if (!starts_with(names + symbols[ELF64_R_SYM(first[i].r_info)].st_name, "cl"))
                continue;
            // The page stays writable, since another thread may still be relocating it.
            void** slot = at<void*>(object.l_addr + first[i].r_offset);
            if (void* replacement = replacement_for(*slot); replacement && make_writable(slot))
                *slot = replacement;
        }
    };
    rebind_table(DT_JMPREL, DT_PLTRELSZ);
    rebind_table(DT_RELA, DT_RELASZ);
}

void with_objects_held(void (*work)(unsigned long long, void*), void* data) {
    // A sanitizer's own dl_iterate_phdr may not be ready yet.
    static decltype(&dl_iterate_phdr) iterate = nullptr;
    if (const link_map* c_library = iterate ? nullptr : c_library_with("dl_iterate_phdr"))
        iterate = reinterpret_cast<decltype(iterate)>(address_in(*c_library, "dl_iterate_phdr"));
    auto once = [&](const dl_phdr_info& first) { work(first.dlpi_subs, data); };
    const auto call = [](dl_phdr_info* first, size_t /*size*/, void* closure) {
        (*static_cast<decltype(once)*>(closure))(*first);
        return 1;
    };
    if (iterate)
        iterate(call, &once);
}

Module module_at(const void* address) {
    const link_map* nearest = nullptr;
    with_objects_held([&](auto) {
        for (const link_map* object = first_object(); object; object = object->l_next)
            if (object->l_addr <= reinterpret_cast<uintptr_t>(address) &&
                (!nearest || object->l_addr > nearest->l_addr))
                nearest = object;
    });
    return nearest;
}

void* redirect(Module module, const char* name, void* replacement) {
    const auto& library = *static_cast<const link_map*>(module);
    Symbol* symbol = library.l_addr != 0 ? symbol_in(library, name) : nullptr;
    if (!symbol || ELF64_ST_TYPE(symbol->st_info) != STT_FUNC)
        return nullptr;
    const int protection = protection_at(library, &symbol->st_value);
    // SELinux may refuse to make a changed page executable again, so such a page keeps that right throughout.
    if (!protect(&symbol->st_value, protection | PROT_WRITE))
        return nullptr;
    void* original = at<void>(library.l_addr + symbol->st_value);
    symbol->st_value = reinterpret_cast<uintptr_t>(replacement) - library.l_addr;
    protect(&symbol->st_value, protection);
    return original;
}

} // namespace icd::watcher
