#include "ui/panels/image_list.h"

#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"

#include <QAction>
#include <QListWidget>

#include <QHeaderView>
#include <QTreeWidget>

#include <set>

namespace texelview {

ImageList::ImageList(ImageSet& images, Opener& opener, const QList<QAction*>& actions,
                     const QList<QWidget*>& controls)
    : images_(images), opener_(opener), title_(elidedLabel("heading")), tree_(new QTreeWidget),
      layer_(new QListWidget), layers_(new Section("layers", tr("Layers"))) {
    QHBoxLayout* header = makeRow(nullptr, 0);
    header->addWidget(title_, 1);
    for (QAction* action : actions)
        header->addWidget(buttonFor(action));

    tree_->setAccessibleName(tr("Open images"));
    connect(tree_, &QTreeWidget::itemClicked, this, [this] { focusImage(this); });
    tree_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(tree_, &QWidget::customContextMenuRequested, this, [this](QPoint at) {
        if (const int row = tree_->indexAt(at).row(); row >= 0)
            emit menuWanted(ImageVersion(rows_.at(row)), tree_->viewport()->mapToGlobal(at));
    });
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    tree_->setColumnCount(3);
    tree_->setObjectName("imageList");
    tree_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    tree_->setHeaderHidden(true);
    tree_->setRootIsDecorated(false);
    tree_->setTextElideMode(Qt::ElideMiddle);
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setMinimumSectionSize(1);
    tree_->header()->setDefaultSectionSize(fontMetrics().height() + 12);
    tree_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    connect(tree_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item)
            images_.setCurrent(rows_.at(tree_->indexOfTopLevelItem(item)).document);
    });

    layer_->setObjectName("layers");
    layer_->setAccessibleName(tr("Layer"));
    // Renderers' names differ at their ends.
    layer_->setTextElideMode(Qt::ElideLeft);
    layer_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(layer_, &QListWidget::currentRowChanged, this, &ImageList::reopen);
    connect(layer_, &QListWidget::itemClicked, this, [this] { focusImage(this); });

    QVBoxLayout* column = makeColumn(this, 4, {10, 6, 10, 0});
    column->addLayout(header);
    column->addWidget(tree_);
    for (QWidget* each : controls)
        column->addWidget(each);
    layer_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    layers_->body().addWidget(layer_);
    column->addWidget(layers_);
    connect(&opener, &Opener::changed, this, [this] { refreshParts(images_.current()); });
    connectAll(this, &ImageList::refresh, images, &ImageSet::listChanged, &ImageSet::currentChanged,
               &ImageSet::sidesChanged, &ImageSet::imageChanged, &ImageSet::stepsChanged);
    refresh();
}

void ImageList::setBrief(bool isBrief) {
    if (std::exchange(isBrief_, isBrief) != isBrief)
        refresh();
}

void ImageList::refresh() {
    ImageSet& images = images_;
    const bool isOnlyNamed = images.count() == 1 && (isBrief_ || !images.current()->hasActiveSteps());
    title_->setText(isOnlyNamed ? images.current()->name() : tr("Images"));
    tree_->setHidden(isOnlyNamed);
    std::vector<ImageVersion> rows;
    std::set<const Source*> sources;
    for (Document* document : images.all()) {
        // Variants share one original.
        const ImageVersion original{document, false};
        const bool isFirstOfSource = sources.insert(document->image().source.get()).second;
        if (document->hasActiveSteps() &&
            (isFirstOfSource || images.side(0) == original || images.side(1) == original))
            rows.push_back(original);
        rows.push_back({document, true});
    }
    const QSignalBlocker blocker(tree_);
    setRows(rows);

    for (const int side : {0, 1})
        tree_->setColumnHidden(side + 1, rows_.size() < 2);
    const int selected = tree_->indexOfTopLevelItem(tree_->currentItem());
    for (int i = 0; i < std::ssize(rows_); ++i) {
        QTreeWidgetItem* item = tree_->topLevelItem(i);
        item->setText(0, images.isOverlay(rows_[i].document)
                             ? tr("%1 (overlay)").arg(rows_[i].document->name())
                             : rows_[i].label());
        item->setToolTip(0, plainToolTip(rows_[i].document->path().shown()));
        for (const int side : {0, 1})
            static_cast<QToolButton*>(tree_->itemWidget(item, side + 1))
                ->setChecked(images.side(side).showsSameAs(rows_[i]));
        if (rows_[i] == ImageVersion{images.current(), true} &&
            (selected < 0 || rows_[selected].document != images.current()))
            tree_->setCurrentItem(item);
    }
    refreshParts(images.current());
}

void ImageList::setRows(const std::vector<ImageVersion>& rows) {
    // Those before the first change keep their buttons.
    const auto same = std::ranges::mismatch(rows, rows_).in1 - rows.begin();
    while (tree_->topLevelItemCount() > same)
        delete tree_->takeTopLevelItem(tree_->topLevelItemCount() - 1);
    rows_ = rows;
    const int rowHeight = fontMetrics().height() + 9;
    for (const ImageVersion& row : std::span(rows).subspan(same)) {
        auto* item = new QTreeWidgetItem(tree_);
        item->setSizeHint(0, {1, rowHeight});
        for (const int side : {0, 1}) {
            auto* button = new QToolButton;
            button->setText(side == 0 ? "A" : "B");
            button->setCheckable(true);
            button->setToolTip(tr("Compare this as %1").arg(button->text()));
            button->setAccessibleName(tr("Compare %1 as %2").arg(row.label(), button->text()));
            connect(button, &QToolButton::clicked, this, [this, side, row] { images_.setSide(side, row); });
            tree_->setItemWidget(item, side + 1, button);
        }
    }
    tree_->setFixedHeight(rowHeight * int(rows_.size()) + 2);
}

void ImageList::refreshParts(const Document* document) {
    const io::FileInfo info = document ? document->image().info : io::FileInfo{};

    layers_->setVisible(info.layers.size() > 1);
    if (!document || opener_.isRunning())
        return;
    const QSignalBlocker blocker(layer_);
    if (layer_->property("names") != info.layers) {
        layer_->setProperty("names", info.layers);
        layer_->clear();
        const int rowHeight = fontMetrics().height() + 4;
        for (const QString& name : info.layers) {
            auto* item = new QListWidgetItem(name, layer_);
            item->setToolTip(plainToolTip(name));
            item->setSizeHint({1, rowHeight});
        }
        layer_->setFixedHeight(rowHeight * int(info.layers.size()) + 2);
    }
    layer_->setCurrentRow(int(info.layers.indexOf(info.layer)));
}

void ImageList::reopen() {
    const QListWidgetItem* layer = layer_->count() > 1 ? layer_->currentItem() : nullptr;
    if (images_.current())
        opener_.reopen(*images_.current(), opener_.wantedPartOf(*images_.current()).frame,
                       layer ? layer->text() : QString());
}

} // namespace texelview
