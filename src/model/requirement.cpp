#include "model/requirement.h"

#include "base/ranges.h"

namespace icd {

bool Term::is_met_by(const Device& device, const Supplier& supplier) const {
    switch (kind) {
    case Type:
        return device.is_of_type(number);
    case Fp64:
        return device.has_fp64();
    case Images:
        return device.has_images();
    case Extension:
        return device.has_extension(text);
    case Version:
        return !version_less(device.version(), text);
    case Memory:
        return device.number("CL_DEVICE_GLOBAL_MEM_SIZE") >= number;
    case Driver:
        return supplier.product == text;
    case Release:
        return parse_number(supplier.release_of(device).substr(0, 1)) &&
               !version_less(supplier.release_of(device), text);
    }
    return false;
}

uint64_t Requirement::device_type() const {
    const Term* type = first_where(terms, [](const Term& term) { return term.kind == Term::Type; });
    return type ? type->number : 0;
}

} // namespace icd
