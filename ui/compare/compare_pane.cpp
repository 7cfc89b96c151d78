#include "ui/compare/compare_pane.h"

#include "ui/map/map_view.h"
#include "ui/panels/algorithm_list.h"
#include "ui/panels/labels.h"
#include "ui/theme.h"

#include <QSpinBox>
#include <QToolButton>
#include <QVBoxLayout>

namespace isofield {

ComparePane::ComparePane(Algorithm algorithm, int tileSide, std::optional<int> neighbors)
    : m_swatch{new QLabel}, m_algorithm{algorithmList()}, m_tile{new QSpinBox}, m_neighbors{new QSpinBox},
      m_remove{new QToolButton}, m_map{new MapView}, m_cost{plainLabel("paneCost", "hint")},
      m_misses{plainLabel("paneMisses", "hint")} {
    setProperty("role", "card");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored); // so that all panes get the same size
    m_swatch->setFixedSize(5, 20);
    m_algorithm->setCurrentIndex(int(algorithm));
    m_algorithm->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_tile->setRange(smallestTile, largestTile);
    m_tile->setValue(tileSide);
    m_tile->setPrefix("tile ");
    m_tile->setEnabled(usesTiles(algorithm));
    m_neighbors->setRange(0, 1'000'000);
    m_neighbors->setSpecialValueText("k all");
    m_neighbors->setValue(neighbors.value_or(0));
    m_neighbors->setPrefix("k ");
    m_remove->setText("✕");

    auto* header = new QHBoxLayout;
    header->setContentsMargins(8, 5, 3, 5);
    header->addWidget(m_swatch);
    const auto add = [&](QWidget* control, const char* name, const char* meaning, int stretch) {
        control->setObjectName(name);
        control->setAccessibleName(meaning);
        control->setToolTip(meaning);
        header->addWidget(control, stretch);
    };
    add(m_algorithm, "paneAlgorithm", "Algorithm", 1);
    add(m_tile, "paneTile", "Tile size in cells", 0);
    add(m_neighbors, "paneNeighbors", "Neighbours; below 1 is every candidate", 0);
    add(m_remove, "paneRemove", "Remove this map", 0);
    auto* layout = new QVBoxLayout{this};
    layout->setContentsMargins(0, 0, 0, 6);
    layout->setSpacing(0);
    layout->addLayout(header);
    layout->addWidget(m_map, 1);
    layout->addSpacing(5);
    header->setSpacing(5);
    for (QLabel* figure : {m_cost, m_misses}) {
        figure->setIndent(9);
        layout->addWidget(figure);
    }

    for (QSpinBox* box : {m_tile, m_neighbors}) {
        box->setFixedWidth(box == m_tile ? 66 : 58);
        box->setKeyboardTracking(false);
        connect(box, &QSpinBox::valueChanged, this, &ComparePane::variantChanged);
    }
    connect(m_algorithm, &QComboBox::activated, this, [this] {
        m_tile->setEnabled(usesTiles(this->algorithm()));
        Q_EMIT variantChanged();
    });
    connect(m_remove, &QToolButton::clicked, this, &ComparePane::removalWanted);
}

Algorithm ComparePane::algorithm() const {
    return Algorithm(m_algorithm->currentIndex());
}

Options ComparePane::variant() const {
    return {{"algorithm", nameOf(algorithm())},
            {"tile", std::to_string(m_tile->value())},
            {"neighbors", m_neighbors->value() > 0 ? std::to_string(m_neighbors->value()) : "all"}};
}

void ComparePane::setPlace(std::size_t place, bool removable) {
    m_swatch->setStyleSheet("border-radius: 2px; background: " + theme::series.at(place).name());
    m_remove->setEnabled(removable);
}

void ComparePane::showFrame(const DrawingPtr& drawing, std::optional<double> ms) {
    m_map->setDrawing(drawing);
    const Trace* trace = drawing && drawing->frame->trace ? &*drawing->frame->trace : nullptr;
    if (!trace) {
        m_cost->setText(drawing ? "Set a threshold to compare" : "");
        m_misses->clear();
        return;
    }
    const double share = double(trace->interpolatedCells) / double(drawing->frame->field.grid().cellCount());
    m_cost->setText((ms ? showNumber(*ms) + " ms  ·  " : "") + showCount(trace->interpolatedCells, "cell") +
                    QString{" interpolated (%1%)"}.arg(100 * share, 0, 'f', 0));
    m_misses->setText(showCount(drawing->frame->regions.size(), "region") + "  ·  " + showMisses(*trace));
    setStyleFlag(*m_misses, "missed", trace->missedCells > 0);
}

} // namespace isofield
