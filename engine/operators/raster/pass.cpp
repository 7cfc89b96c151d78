#include "engine/operators/raster/pass.h"

#include "engine/base/errors.h"

#include <bit>

namespace isofield {
namespace {

/// Views a raster as `CellRows`. The cast is safe, because stages do not write to their inputs.
CellRows rowsOf(const Raster& raster, Cell first) {
    return {const_cast<float*>(raster.cells().data()), first, raster.grid().columns};
}

} // namespace

Pass::Slot Pass::addSource(const CellBox& box, bool readsAll) {
    m_parts.emplace_back().box = box;
    m_parts.back().readsAll = readsAll;
    return Slot{m_parts.size() - 1};
}

Pass::Slot Pass::add(std::shared_ptr<const Stage> stage, std::vector<Slot> inputs, CascadeTree::Span times) {
    for (std::size_t i = 0; i < inputs.size(); ++i)
        if (const CellBox& need = stage->needs()[i]; !need.empty()) {
            (*this)[inputs[i]].tree.insert({times, {need.left, need.right - 1}, {need.top, need.bottom - 1}});
            (*this)[inputs[i]].uses.push_back({m_parts.size(), i});
        }
    const Slot slot = addSource(stage->box());
    m_parts.back().stage = std::move(stage);
    m_parts.back().inputs = std::move(inputs);
    return slot;
}

void Pass::feed(Slot source, ScanPtr scan) {
    (*this)[source].scan = std::move(scan);
}

void Pass::feed(Slot source, Cells cells) {
    (*this)[source].given = std::move(cells);
}

void Pass::keep(Slot slot, std::shared_ptr<Raster> raster) {
    (*this)[slot].kept = std::move(raster);
}

int Pass::rowsMade(Slot slot) const {
    return m_parts[std::size_t(slot)].next - m_parts[std::size_t(slot)].box.top;
}

void Pass::start() {
    for (std::size_t i = m_parts.size(); i-- > 0;) {
        Part& part = m_parts[i];
        part.active = part.kept || std::any_of(part.uses.begin(), part.uses.end(),
                                               [&](Use use) { return m_parts[use.user].active; });
        part.failure.clear();
        part.next = part.box.top;
        part.ringRows = 0;
        const Cell first{part.box.left, part.box.top};
        if (part.kept || part.given.raster) {
            part.rows = rowsOf(part.kept ? *part.kept : *part.given.raster, first);
        } else if (part.active && !part.stage && !part.scan) {
            part.ring = std::make_unique_for_overwrite<float[]>(std::size_t(part.box.width()));
            std::fill_n(part.ring.get(), part.box.width(), part.given.number);
            part.rows = {part.ring.get(), first, 0, 0};
        }
    }
}

void Pass::finish() {
    for (Part& part : m_parts) {
        part.scan = nullptr;
        part.given = {};
        part.kept = nullptr;
        part.reader = nullptr;
        part.ring = nullptr;
        part.open.clear();
    }
}

/// Opens the uses that want the rows from the next up to `bottom`, and gives the cells of those rows that they want.
CellBox Pass::route(Part& part, int bottom) {
    const CellBox strip{part.box.left, part.next, part.box.right, bottom};
    part.tree.moveTo({{{m_micros, m_micros}, {strip.left, strip.right - 1}, {strip.top, strip.bottom - 1}}});
    CellBox wanted = part.kept || part.readsAll ? strip : CellBox{};
    for (const CascadeTree::Id id : part.tree.wanting())
        if (const Part& user = m_parts[part.uses[id].user]; user.active) {
            const CellBox& need = user.stage->needs()[part.uses[id].input];
            wanted = wanted.with(need.within(strip));
            if (need.top >= strip.top)
                part.open.push_back(id);
        }
    return wanted;
}

/// Lets go of the rows that no use needs any longer, and widens the ring if the rest and the new ones do not fit.
void Pass::makeRoom(Part& part, int bottom) {
    int first = part.next;
    std::erase_if(part.open, [&](CascadeTree::Id id) {
        const Part& user = m_parts[part.uses[id].user];
        if (!user.active || user.next == user.box.bottom)
            return true;
        first = std::min(first, user.stage->rowsFor(part.uses[id].input, user.next).first);
        return false;
    });
    if (const Raster* whole = part.kept ? part.kept.get() : part.given.raster.get())
        return whole->passed(first - part.box.top);
    if (bottom - first <= part.ringRows || (!part.stage && !part.scan))
        return;
    part.ringRows = std::min(int(std::bit_ceil(unsigned(bottom - first))), part.box.height());
    auto ring = std::make_unique_for_overwrite<float[]>(std::size_t(part.ringRows) * std::size_t(part.box.width()));
    const CellRows rows{ring.get(),
                        {part.box.left, part.box.top},
                        part.box.width(),
                        part.ringRows == part.box.height() ? -1 : part.ringRows - 1};
    for (int row = first; row < part.next; ++row)
        std::copy_n(part.rows.at(part.box.left, row), part.box.width(), rows.at(part.box.left, row));
    part.ring = std::move(ring);
    part.rows = rows;
}

void Pass::readStrip(Part& source) {
    // A ring holds a whole number of strips, so none wraps round it.
    const int bottom = std::min(source.next + stripRows, source.box.bottom);
    const CellBox wanted = route(source, bottom);
    makeRoom(source, bottom);
    try {
        if (source.scan && !wanted.empty()) {
            source.reader = source.reader ? std::move(source.reader) : source.scan->open();
            source.reader->read(wanted, source.rows.at(wanted.left, wanted.top), source.rows.stride);
        }
        source.next = bottom;
    } catch (const IoError& error) {
        fail(source, error.what());
    }
}

void Pass::fail(Part& part, const std::string& reason) {
    part.active = false;
    part.failure = reason;
    for (const Use use : part.uses)
        if (m_parts[use.user].active)
            fail(m_parts[use.user], reason);
}

void Pass::makeReadyRows(Part& part, const Workers& workers) {
    const auto isReady = [&](int row) {
        for (std::size_t i = 0; i < part.inputs.size(); ++i)
            if (!part.stage->needs()[i].empty() &&
                part.stage->rowsFor(i, row).end > std::max((*this)[part.inputs[i]].next, part.stage->needs()[i].top))
                return false;
        return true;
    };
    while (part.active) {
        int bottom = part.next;
        while (bottom < std::min(part.next + stripRows, part.box.bottom) && isReady(bottom))
            ++bottom;
        if (bottom == part.next)
            return;
        std::ignore = route(part, bottom);
        makeRoom(part, bottom);
        std::vector<CellRows> inputs(part.inputs.size());
        std::transform(part.inputs.begin(), part.inputs.end(), inputs.begin(),
                       [&](Slot input) { return (*this)[input].rows; });
        part.stage->make(part.next, bottom, inputs, part.rows, workers);
        part.next = bottom;
        handOn(part, workers);
    }
}

/// Stages come after their inputs, so running them does not change this part's tree.
void Pass::handOn(Part& part, const Workers& workers) {
    for (const CascadeTree::Id id : part.tree.wanting())
        makeReadyRows(m_parts[part.uses[id].user], workers);
}

void Pass::run(Time time, const Workers& workers, const std::function<void(double)>& progress) {
    const std::unique_ptr<Pass, void (*)(Pass*)> atEnd{this, [](Pass* pass) { pass->finish(); }};
    m_micros = time.time_since_epoch().count();
    start();
    std::vector<Part*> sources;
    for (Part& part : m_parts)
        if (part.stage)
            makeReadyRows(part, workers);
        else
            sources.push_back(&part);
    // Sources take turns, so that none gets far ahead of another.
    const auto shareOf = [](const Part* part) { return double(part->next - part->box.top) / part->box.height(); };
    for (;;) {
        std::erase_if(sources, [](const Part* part) { return !part->active || part->next == part->box.bottom; });
        if (sources.empty())
            return;
        workers.throwIfStopped();
        Part& source = **std::min_element(sources.begin(), sources.end(),
                                          [&](const Part* a, const Part* b) { return shareOf(a) < shareOf(b); });
        if (progress && source.scan)
            progress(shareOf(&source));
        readStrip(source);
        handOn(source, workers);
    }
}

Raster applied(const Stage& stage, const Raster& from, const Grid& to, const Workers& workers) {
    const CellBox& box = stage.box();
    Raster raster{to.part(box)};
    stage.make(box.top, box.bottom, std::array{rowsOf(from, {})}, rowsOf(raster, {box.left, box.top}), workers);
    return raster;
}

} // namespace isofield
