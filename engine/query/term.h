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
    /// What its values are. The first five are those of `ValueType`.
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
        /// A column whose type its use will show.
        Untyped,
        /// A name that is nothing, unless its use makes it a string.
        Word,
    };

    /// What they depend on.
    enum class Domain { Constant, Row, Window, Time, Space, SpaceTime, Raster, Snapshots, Series };

    struct Predicate;
    using Lower = std::function<NodeId(const Sampling&)>;

    Base base = Base::Float;
    Domain domain = Domain::Constant;
    SourceSpan where{};

    // Of a constant.
    double number = 0;
    std::string text{};
    Point point{};
    Centre centre{};
    std::optional<Place> place{};
    /// Also a raster's, before any cropping.
    std::optional<Grid> grid{};
    /// A raster of an image or a transform. Its grid is its own, and a sampling's counts for nothing.
    bool isImage = false;
    /// A vector of red, green and blue.
    bool isColour = false;

    // Of a row. A column has its name in `text`, and no formula until it is used.
    std::optional<Formula> formula{};
    bool isBare = false;

    // Of a field.
    /// Adds the nodes that give its values.
    Lower lower{};
    std::string unit{};
    bool inStreamsRange = false;
    /// From one snapshot, or one value of a series, to the next; and how far back they go.
    Duration step{};
    Duration reach{};
    std::shared_ptr<const Predicate> predicate{};
    /// It is the `value` of a predicate's condition.
    bool isSubject = false;
    /// It is true just where that value passes these.
    std::optional<Condition> bounds{};
    /// Some part of it asks for that value to be low, or high.
    bool seeksLows = false;
    bool seeksHighs = false;
    /// It comes from a comparison.
    bool isCondition = false;
    std::vector<Term> components{};
    /// Of a component.
    std::string name{};

    [[nodiscard]] bool isNumber() const { return base <= Base::Float; }
    [[nodiscard]] bool is(Base wanted) const { return base == wanted && domain == Domain::Constant; }
    [[nodiscard]] bool isField() const { return domain >= Domain::Window; }
    /// "a raster of floats".
    [[nodiscard]] std::string describe() const;
};

struct Term::Predicate {
    Term subject;
    /// Null if the condition says all.
    std::optional<Term> truths;
    ApplyPredicate operation;
};

} // namespace isofield
