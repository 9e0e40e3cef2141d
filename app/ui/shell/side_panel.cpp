#include "ui/shell/side_panel.h"

#include "ui/widgets/theme.h"

#include <QApplication>
#include <QScrollBar>
#include <QSettings>

namespace texelview {

SidePanel::SidePanel(const ImageSet& images, const ViewModel& viewModel, const Parts& parts, bool remembers)
    : images_(images), viewModel_(viewModel), parts_(parts), remembers_(remembers) {
    setObjectName("sidePanel");
    if (const QSettings settings; remembers) {
        page_ = settings.value("metadata").toBool() ? Page::Info : page_;
        isWanted_ = settings.value("stepsPanel", true).toBool() ||
                    settings.value("measures", true).toBool() || page_ == Page::Info;
    }
    QHBoxLayout* tabs = makeRow(nullptr, 0, {6, 4, 8, 2});
    const std::array<std::pair<const char*, QString>, 3> titles{
        {{"stepsTab", tr("Steps")}, {"measuresTab", tr("Measures")}, {"infoTab", tr("Info")}}};
    auto* content = new QWidget;
    QVBoxLayout* pages = makeColumn(content, 2);
    pages->addWidget(parts.images);
    for (int i = 0; i < std::ssize(tabs_); ++i) {
        tabs->addWidget(tabs_[i] = tabButton(titles[i].first, titles[i].second));
        connect(tabs_[i], &QAbstractButton::clicked, this, [this, i] { turnTo(Page(i)); });
        pages->addWidget(parts.pages[i]);
    }
    pages->addStretch();
    tabs->addStretch();
    tabs->addWidget(parts.addStep);
    QVBoxLayout* column = makeColumn(this, 0);
    column->addLayout(tabs);
    column->addWidget(scroll_ = scrolling(content), 1);
    auto* foot = new QWidget;
    makeColumn(foot)->addWidget(parts.foldedMeasures);
    column->addWidget(foot);
    setMinimumWidth(sizeHint().width());
    connect(parts.foldedMeasures, &QAbstractButton::clicked, this, [this] { turnTo(Page::Measures); });
    connectAll(this, &SidePanel::followJob, images, &ImageSet::listChanged, &ImageSet::imageChanged,
               &ImageSet::sidesChanged, &ImageSet::stepsChanged);
    connect(&viewModel, &ViewModel::changed, this, &SidePanel::followJob);
    display();
}

QSize SidePanel::sizeHint() const {
    return {fontMetrics().horizontalAdvance("Deviation -0.0000 -0.0000 -0.0000 -0.0000") + 48, 0};
}

SidePanel::Page SidePanel::pageForTheJob() const {
    const auto isComparedOrRead = [this](const Document* document) {
        const Frame& image = document->image();
        const bool holdsNumbers =
            image.info.pixelFormat.isData() || traitsOf(image.info.pixelFormat.depth).isFloat;
        return image.source != images_.current()->image().source || image.source->isLive() || holdsNumbers;
    };
    const std::vector<Document*> all = images_.pictures();
    return std::ranges::any_of(all, isComparedOrRead) ? Page::Measures : Page::Steps;
}

void SidePanel::followJob() {
    const bool hasMarks = viewModel_.state().region || viewModel_.state().line || viewModel_.state().plotted;
    // A bad file on the way through a folder is no other job.
    const Page page = images_.canEdit() ? pageForTheJob() : jobPage_;
    const bool isEditing = page_ == Page::Steps && images_.canEdit() && images_.current()->hasActiveSteps();
    if (hasMarks && !hasMarks_)
        page_ = Page::Measures;
    else if (page != jobPage_ && page_ != Page::Info && !isEditing)
        page_ = page;
    jobPage_ = page;
    hasMarks_ = hasMarks;
    display();
}

void SidePanel::display() {
    const bool turns = parts_.pages[int(page_)]->isHidden();
    for (int i = 0; i < std::ssize(tabs_); ++i) {
        tabs_[i]->setChecked(Page(i) == page_);
        parts_.pages[i]->setVisible(Page(i) == page_);
    }
    parts_.images->setBrief(page_ != Page::Measures);
    parts_.foldedMeasures->parentWidget()->setVisible(page_ != Page::Measures && images_.hasPair() &&
                                                      viewModel_.state().margin == 0);
    if (turns)
        scroll_->verticalScrollBar()->setValue(0);
}

void SidePanel::turnTo(Page page) {
    page_ = page;
    setWanted(true);
}

void SidePanel::toggle(Page page) {
    isOn(page) ? setWanted(false) : turnTo(page);
}

void SidePanel::setWanted(bool isWanted) {
    isWanted_ = isWanted;
    display();
    remember();
    emit changed();
}

void SidePanel::remember() const {
    if (!remembers_)
        return;
    QSettings settings;
    settings.setValue("stepsPanel", isWanted_);
    settings.setValue("measures", isWanted_);
    settings.setValue("metadata", isOn(Page::Info));
}

void SidePanel::reveal(QWidget* widget) {
    revealed_ = widget;
    QTimer::singleShot(0, this, [this] {
        // Each of the layouts around it asks for the next.
        for (const QWidget* each = revealed_; each; each = each->parentWidget())
            QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        if (revealed_)
            scroll_->ensureWidgetVisible(revealed_, 0, 40);
    });
}

} // namespace texelview
