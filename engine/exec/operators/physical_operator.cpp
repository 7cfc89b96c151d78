#include "engine/exec/operators/physical_operator.h"

#include "engine/exec/operators/cellwise_operators.h"
#include "engine/exec/operators/field_operators.h"
#include "engine/exec/operators/source_operators.h"
#include "engine/exec/operators/spatial_operators.h"
#include "engine/exec/operators/value_operators.h"

namespace isofield {

std::shared_ptr<PhysicalOperator> makePhysical(const Operator& operation) {
    const auto make = []<class Kind>(const Kind& descriptor) -> std::shared_ptr<PhysicalOperator> {
        constexpr bool inheritsGridFrom =
            std::is_same_v<decltype(&Physical<Kind>::gridFrom), decltype(&PhysicalOperator::gridFrom)>;
        static_assert(!(Kind::traits.choosesGrid() && inheritsGridFrom),
                      "an operator that chooses its grid must override gridFrom");
        return std::make_shared<Physical<Kind>>(descriptor);
    };
    return std::visit(make, operation);
}

} // namespace isofield
