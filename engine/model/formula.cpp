#include "engine/model/formula.h"

#include "engine/base/text.h"

namespace isofield {

bool Formula::uses(Kind first, Kind last) const {
    return (kind >= first && kind <= last) ||
           std::any_of(operands.begin(), operands.end(), [&](const Formula& part) { return part.uses(first, last); });
}

bool Formula::uses(Op operation) const {
    return (kind == Kind::Operation && op == operation) ||
           std::any_of(operands.begin(), operands.end(), [&](const Formula& part) { return part.uses(operation); });
}

std::string Formula::describe() const {
    std::vector<std::string> parts(operands.size());
    std::transform(operands.begin(), operands.end(), parts.begin(),
                   [](const Formula& part) { return part.describe(); });
    switch (kind) {
    case Kind::Number: return formatNumber(number);
    case Kind::Text: return inQuotes(text);
    case Kind::Column: return printable(text);
    case Kind::Inside: return "INSIDE(loc, " + printable(area->label()) + ")";
    case Kind::OneOf: return parts[0] + " IN (" + join({parts.begin() + 1, parts.end()}) + ")";
    case Kind::Operation: break;
    default:
        return std::array{"val", "id", "time", "x", "y", "lon", "lat"}.at(std::size_t(kind) - std::size_t(Kind::Value));
    }
    const std::string name = nameOf(op);
    if (op == Op::ToFloat32)
        return parts[0];
    if (op == Op::IsNull)
        return parts[0] + " IS NULL";
    const bool infix = op <= Op::Divide || (op >= Op::Less && op <= Op::Or);
    return infix ? "(" + join(parts, " " + name + " ") + ")" : name + "(" + join(parts) + ")";
}

} // namespace isofield
