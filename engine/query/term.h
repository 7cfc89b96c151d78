#pragma once

#include "engine/model/plan/plan.h"
#include "engine/query/query_error.h"
#include <functional>

namespace isofield {

/// Where and when a field is asked for its values: on a grid or at a point, and at an instant.
struct Sampling {
    Grid grid;
    std::optional<NodeId> point{};
    Centre centre{};
};

/// An expression with its names resolved and its type known.
struct Term {
    /// The type of the term's values. The first five are those of `ValueType`.
    enum class Base {
        Integer,
        Float,
        String,
        Bool,
        Instant,
        Duration,
        Length,
        Cells,
        Windows,
        Point,
        Place,
        Grid,
        Centre,
        Region,
        Vector,
        /// A column whose type will be inferred from its use.
        Untyped,
        /// An unknown name, which is an error unless its use makes it a string.
        Word,
    };

    /// What the term's values depend on.
    enum class Domain { Constant, Row, Window, Time, Space, SpaceTime, Raster, Snapshots, Series };

    struct Predicate;
    using Lower = std::function<NodeId(const Sampling&)>;

    Base base = Base::Float;
    Domain domain = Domain::Constant;
    SourceSpan where{};

    // The members from `number` to `grid` hold the value of a constant.
    double number = 0;
    std::string text{};
    Point point{};
    Centre centre{};
    std::optional<Place> place{};
    /// A constant's grid, or a raster's grid before any cropping.
    std::optional<Grid> grid{};
    /// The term is the raster of an image or a transform. It has its own grid, and ignores that of a Sampling.
    bool isImage = false;
    /// The term is a vector of red, green and blue.
    bool isColour = false;

    // The formula of a term over rows. A column has its name in `text`, and no formula until it is used.
    std::optional<Formula> formula{};
    bool isBare = false;

    // The members from here to `predicate` describe a field.
    /// Adds the nodes that compute the field's values.
    Lower lower{};
    std::string unit{};
    bool inStreamsRange = false;
    /// The time from one snapshot, or one value of a series, to the next; and how far back they go.
    Duration step{};
    Duration reach{};
    std::shared_ptr<const Predicate> predicate{};
    /// The term is the `value` of a predicate's condition.
    bool isSubject = false;
    /// If set, the term is true exactly where the predicate's `value` passes these bounds.
    std::optional<Condition> bounds{};
    /// Some part of the term asks for the predicate's `value` to be low, or high.
    bool seeksLows = false;
    bool seeksHighs = false;
    /// The term comes from a comparison.
    bool isCondition = false;
    std::vector<Term> components{};
    /// The term's name as a component of a vector.
    std::string name{};

    [[nodiscard]] bool isNumber() const { return base <= Base::Float; }
    [[nodiscard]] bool is(Base wanted) const { return base == wanted && domain == Domain::Constant; }
    [[nodiscard]] bool isField() const { return domain >= Domain::Window; }
    /// The term's type in words, such as "a raster of floats".
    [[nodiscard]] std::string describe() const;
};

struct Term::Predicate {
    Term subject;
    /// The rest of the condition; empty if the bounds in `operation` say everything.
    std::optional<Term> truths;
    ApplyPredicate operation;
};

} // namespace isofield
