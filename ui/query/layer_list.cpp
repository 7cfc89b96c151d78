#include "ui/query/layer_list.h"

#include "ui/models/session.h"
#include "ui/panels/labels.h"
#include "ui/theme.h"

#include <QGridLayout>
#include <QListWidget>
#include <QMenu>
#include <QToolButton>

namespace isofield {
namespace {

constexpr int layerRowHeight = 24;

} // namespace

LayerList::LayerList(Session& session)
    : m_session{session}, m_list{new QListWidget}, m_remove{new QToolButton}, m_imageTools{new QWidget} {
    hide();
    m_list->setObjectName("layers");
    m_list->setAccessibleName("Layers");
    m_list->setToolTip("The selected layer is in colour. Ticked layers are outlined over it, and images are "
                       "painted under it.");
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_list->setIconSize({10, 10});
    m_remove->setObjectName("removeLayer");
    m_remove->setText("Remove");
    m_remove->setToolTip("Stop the selected layer's query");
    auto* layout = new QGridLayout{this};
    layout->setContentsMargins({});
    layout->addWidget(plainLabel("", "heading", "LAYERS"), 0, 0);
    layout->addWidget(m_remove, 0, 1, Qt::AlignRight | Qt::AlignBottom);
    layout->addWidget(m_list, 1, 0, 1, 2);
    layout->addWidget(m_imageTools, 2, 0, 1, 2);
    addImageTools();

    connect(m_list, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0)
            m_session.layerModel.showLayer(std::size_t(row));
    });
    connect(m_list, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        m_session.layerModel.outlineLayer(std::size_t(m_list->row(item)), item->checkState() == Qt::Checked);
    });
    connect(m_remove, &QToolButton::clicked, this, [this] {
        std::vector<std::string> queries = m_session.document.spec().queries;
        queries.erase(queries.begin() + std::ptrdiff_t(m_session.layerModel.layers().shown().output.query));
        m_session.document.setQueries(queries);
    });
    connect(&session.document, &Document::planChanged, this, &LayerList::refresh);
    connect(&session.layerModel, &LayerModel::layersChanged, this, &LayerList::refresh);
}

void LayerList::addImageTools() {
    auto* row = new QHBoxLayout{m_imageTools};
    row->setContentsMargins({});
    const auto button = [&](const char* name, const QString& text, const QString& tip) {
        auto* made = new QToolButton;
        made->setObjectName(name);
        made->setText(text);
        made->setToolTip(tip);
        made->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        row->addWidget(made);
        return made;
    };
    QToolButton* add = button("addImage", "Add…", "A ready product, or a band as it is");
    auto* menu = new QMenu{add};
    add->setMenu(menu);
    add->setPopupMode(QToolButton::InstantPopup);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        const auto offer = [&](const std::string& title, const std::string& query) {
            std::vector<std::string> queries = m_session.document.spec().queries;
            const bool isNew = std::count(queries.begin(), queries.end(), query) == 0;
            queries.push_back(query);
            menu->addAction(QString::fromStdString(title).replace('&', "&&"), this,
                            [this, queries] { m_session.document.setQueries(queries); })
                ->setEnabled(isNew);
        };
        for (const QueryTemplate& product : m_session.document.job().products)
            offer(product.title, product.query);
        menu->addSeparator();
        for (const std::string& band : m_session.document.job().bands)
            offer(band, queryForBand(band));
    });
    connect(button("raiseLayer", "Raise", "Paint the selected image over the one above it"), &QToolButton::clicked,
            this, [this] { m_session.layerModel.moveLayer(true); });
    connect(button("lowerLayer", "Lower", "Paint the selected image under the one below it"), &QToolButton::clicked,
            this, [this] { m_session.layerModel.moveLayer(false); });
}

void LayerList::refresh() {
    const QSignalBlocker quiet{m_list};
    const std::vector<Layer>& layers = m_session.layerModel.layers().all();
    const int count = int(layers.size());
    while (m_list->count() > count)
        delete m_list->takeItem(0);
    for (int row = 0; row < count; ++row) {
        QListWidgetItem* item = row < m_list->count() ? m_list->item(row) : new QListWidgetItem{m_list};
        QPixmap swatch{10, 10};
        swatch.fill(theme::layerColour(std::size_t(row)));
        QIcon icon{swatch};
        icon.addPixmap(swatch, QIcon::Selected);
        item->setIcon(icon);
        item->setText(layers[std::size_t(row)].title());
        item->setCheckState(layers[std::size_t(row)].outlined ? Qt::Checked : Qt::Unchecked);
        item->setSizeHint({0, layerRowHeight});
    }
    m_list->setCurrentRow(int(m_session.layerModel.layers().shownIndex()));
    m_list->setFixedHeight(std::min(count, 6) * layerRowHeight + 2 * m_list->frameWidth());
    const QuerySpec& spec = m_session.document.spec();
    m_remove->setEnabled(spec.queries.size() > 1 || (spec.streams.size() == 1 && spec.streams.contains(defaultStream)));
    m_imageTools->setVisible(!m_session.document.job().bands.empty() || m_session.layerModel.layers().hasImages());
    setVisible(!spec.queries.empty());
}

} // namespace isofield
