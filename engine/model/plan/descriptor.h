#pragma once

#include <concepts>
#include <string>
#include <variant>
#include <vector>

namespace isofield {

/// What flows along an edge of a plan. A value is one number, point or other answer for each window.
enum class Flow { Readings, Windows, Raster, Value };

/// One list of inputs that an operator takes, and what the operator then gives.
struct Signature {
    std::vector<Flow> inputs;
    Flow output;
};
using Signatures = std::vector<Signature>;

/// The signatures of an operator on one or two rasters or values, which gives a raster if any input is a raster.
[[nodiscard]] Signatures cellwiseSignatures(int inputs);

/// What a cell of an operator's result depends on. The optimiser moves a restriction through all but `Other`.
enum class CellRule {
    /// A cell holds the value of the same cell of the input, or is left out.
    Masked,
    /// A cell depends on the same cell of each input.
    Cellwise,
    /// A cell depends on the same cell of the input in this and earlier frames, so the operator needs a warm-up.
    CellwiseOverTime,
    /// A cell may depend on anything, or the result has no cells.
    Other,
};

/// Where the grid of an operator's result comes from.
enum class GridRule {
    /// The result is never a raster.
    None,
    /// The result keeps the grid of the inputs.
    Inherited,
    /// The operator chooses the grid.
    Own,
    /// The operator chooses the grid, and the result is an image, which is drawn under the map.
    Image,
};

/// What the optimiser and the planner must know of an operator. There are no defaults, so that none is forgotten.
struct OperatorTraits {
    constexpr OperatorTraits(CellRule cellRule, GridRule gridRule) : cells{cellRule}, grid{gridRule} {}

    [[nodiscard]] constexpr bool keepsHistory() const { return cells == CellRule::CellwiseOverTime; }
    [[nodiscard]] constexpr bool choosesGrid() const { return grid == GridRule::Own || grid == GridRule::Image; }

    CellRule cells;
    GridRule grid;
};

/// An operator's part of a line of `--explain`.
struct Explanation {
    std::string name;
    std::vector<std::string> settings{};
    /// The type of the result's cells or value, such as "float"; empty for the type of the first input.
    std::string element{};
};

/// A plain struct that holds an operator's parameters, and tells the planner all that it needs about the operator.
template <class Kind>
concept OperatorDescriptor = std::equality_comparable<Kind> && requires(const Kind& operation) {
    { Kind::traits } -> std::convertible_to<OperatorTraits>;
    { operation.signatures() } -> std::same_as<Signatures>;
    { operation.explain() } -> std::same_as<Explanation>;
};

template <OperatorDescriptor... Kinds>
using OneOfOperators = std::variant<Kinds...>;

} // namespace isofield
