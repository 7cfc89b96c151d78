#pragma once

#include "engine/model/answer.h"
#include "engine/model/plan/stream_windows.h"
#include "engine/operators/raster/cascade_tree.h"
#include "engine/operators/raster/cells.h"
#include "engine/operators/raster/cellwise.h"
#include "engine/operators/window/window.h"

// To add an operator: write its descriptor in engine/model/plan/operators.h, specialise `Physical` for it in this
// folder, and bind it in `Binder::functions`.

namespace isofield {

/// What an operator gives for one window. By default that is no data everywhere.
struct NodeResult {
    Cells cells{};
    /// For strings, what the cells' values stand for.
    std::vector<std::string> classes{};
    /// A value that is no number.
    Answer answer{};
    /// Outside a temporal restriction there is no frame, which is not the same as no data.
    bool present = true;
    /// There is no frame because a scan is missing or faulty. To a faster stream, that is no data.
    bool lost = false;
    /// Why the scan is lost, in the result of the node that lost it. The graph warns of it.
    std::string lossReason{};

    [[nodiscard]] static NodeResult lostBecause(std::string reason) {
        return {.present = false, .lost = true, .lossReason = std::move(reason)};
    }
};

/// When a node was last worked out.
struct NodeTiming {
    /// The bounds of the latest window, without its readings; nullopt before the first window.
    std::optional<Window> window;
    /// The time that the latest window stands for.
    Duration interval{};
    /// `interval` is a guess, because the stream has had only one scan.
    bool guessesInterval = false;
    Time previousEnd = dawnOfTime;
    /// The serial of the latest batch of windows.
    std::size_t serial = 0;

    /// Whether there is a window, and it is no older than two intervals.
    [[nodiscard]] bool isFreshAt(Time now) const { return window && now - window->end <= 2 * interval; }
};

class ObservationField;

/// What an operator is given for one window.
struct StepContext {
    const Plan& plan;
    NodeId id;
    const NodeTiming& timing;
    /// The windows of the fastest stream behind the node.
    const StreamWindowSpec& windowSpec;
    /// The result of each input, which is no data if it is too old.
    std::vector<const NodeResult*> inputs;
    /// The latest window of an input that is windows. It is null only if it is too old, which takes a faster input.
    const ObservationField* observations;
    const Workers& workers;

    [[nodiscard]] const Window& window() const { return *timing.window; }
};

/// One node of a plan at work, with its own state. One thread at a time.
class PhysicalOperator {
public:
    virtual ~PhysicalOperator() = default;

    /// A copy, by which a later plan takes over the state.
    [[nodiscard]] virtual std::shared_ptr<PhysicalOperator> clone() const = 0;
    /// Called once before the first step. Costly set-up belongs here, since a plan may be laid out and then refused.
    virtual void open(const Plan&) {}
    /// The grid of the result, given those of the inputs that are rasters. May throw UsageError.
    [[nodiscard]] virtual Grid gridFrom(const std::vector<Grid>& inputs) {
        return finerOf(inputs.at(0), inputs.back());
    }
    /// The result for one window. The graph calls this only if each input has a frame.
    [[nodiscard]] virtual NodeResult step(const StepContext& context) = 0;
};

/// An operator on one raster, whose cells a `Stage` makes row by row in a pass, after the step.
class StreamingOperator : public PhysicalOperator {
public:
    /// The stage that makes `box` of the grid `to` from the first input, which lies on `from`.
    [[nodiscard]] virtual std::shared_ptr<const Stage> makeStage(const Grid& from, const Grid& to,
                                                                 const CellBox& box) = 0;
    [[nodiscard]] NodeResult step(const StepContext& context) final { return {{}, context.inputs[0]->classes}; }
};

/// An operator whose raster is made in a pass, as steps of a `Cellwise` stage that it may share with its neighbours.
class FusingOperator : public PhysicalOperator {
public:
    /// Adds the operator to `stage`, and returns the step that has its result.
    [[nodiscard]] virtual Cellwise::Step addTo(Cellwise& stage, const std::vector<Cellwise::Step>& inputs) const = 0;
    /// The times, in microseconds, outside which the operator needs no input.
    [[nodiscard]] virtual CascadeTree::Span times() const { return {}; }
};

/// The class that runs the operator `Kind`. Each operator specialises this template, and derives from `OperatorBase`.
template <OperatorDescriptor Kind>
class Physical;

/// Holds the descriptor of a `Physical`, and makes its copies.
template <class Kind, class Interface = PhysicalOperator>
class OperatorBase : public Interface {
public:
    explicit OperatorBase(Kind descriptor) : m_descriptor{std::move(descriptor)} {}

    [[nodiscard]] const Kind& descriptor() const { return m_descriptor; }
    [[nodiscard]] std::shared_ptr<PhysicalOperator> clone() const override {
        return std::make_shared<Physical<Kind>>(static_cast<const Physical<Kind>&>(*this));
    }

private:
    Kind m_descriptor;
};

/// The `Physical` of an operator, not yet opened.
[[nodiscard]] std::shared_ptr<PhysicalOperator> makePhysical(const Operator& operation);

} // namespace isofield
