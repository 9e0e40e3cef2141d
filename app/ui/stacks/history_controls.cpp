#include "base/messages.h"
#include "ui/panels/panel_parts.h"
#include "ui/stacks/stack_controls.h"
#include "ui/widgets/theme.h"

#include <QLabel>
#include <QSlider>
#include <QToolButton>
#include <QVBoxLayout>

namespace texelview {

namespace {

class HistoryControls : public QWidget {
public:
    HistoryControls(const ImageSet& images, Opener& opener, LiveDocuments& live)
        : images_(images), opener_(opener) {
        setObjectName("historyControls");
        slider_->setObjectName("updates");
        slider_->setAccessibleName(Text::tr("The update that is shown; the latest is at the right"));
        slider_->setToolTip(slider_->accessibleName());
        slider_->setFocusPolicy(Qt::TabFocus);
        ignoreWheelUnlessFocused(slider_);
        QHBoxLayout* row = makeRow(nullptr, 4);
        row->addWidget(place_, 1);
        for (QToolButton* button : {compare_, now_}) {
            button->setProperty("isLink", true);
            row->addWidget(button);
        }
        QVBoxLayout* column = makeColumn(this, 0);
        column->addLayout(row);
        column->addWidget(slider_);

        connect(slider_, &QSlider::valueChanged, this,
                [this](int index) { goTo(index < std::ssize(updates_) - 1 ? updates_[index] : 0); });
        connect(slider_, &QSlider::sliderReleased, &soon_, &Delay::start);
        connect(now_, &QToolButton::clicked, this, [this] { goTo(0); });
        connect(compare_, &QToolButton::clicked, this, [this, &live] {
            if (Document* past = shown())
                live.compareWithNow(*past);
        });
        connectAll(&soon_, &Delay::start, images, &ImageSet::listChanged, &ImageSet::currentChanged,
                   &ImageSet::imageChanged);
        hide();
    }

private:
    static const LiveSource* sourceOf(const Document* document) {
        return document ? dynamic_cast<const LiveSource*>(document->image().source.get()) : nullptr;
    }

    /// The image being edited, or else the first, that has a past.
    Document* shown() const {
        std::vector<Document*> all = images_.pictures();
        all.insert(all.begin(), images_.currentPicture());
        const auto found = std::ranges::find_if(
            all, [](const Document* each) { return sourceOf(each) && sourceOf(each)->updates().size() > 1; });
        return found == all.end() ? nullptr : *found;
    }

    void goTo(std::int64_t update) {
        if (Document* document = shown())
            opener_.goToUpdate(*document, update);
    }

    void refresh() {
        const Document* document = shown();
        setVisible(document != nullptr);
        if (!document)
            return;
        const std::int64_t past = opener_.wantedPartOf(*document).update;
        const std::int64_t latest = document->image().source->revision().update;
        place_->setText(past == 0 ? Text::tr("Update %1").arg(document->image().revision.update)
                                  : Text::tr("Update %1 of %2").arg(past).arg(latest));
        const auto isNow = [&](const Document* each) {
            return each->image().source == document->image().source && each->image().part.update == 0;
        };
        const bool isBesideNow = past != 0 && std::ranges::any_of(images_.all(), [&](const Document* each) {
                                     return each != document && isNow(each);
                                 });
        compare_->setVisible(past != 0 && !isBesideNow);
        now_->setVisible(past != 0 && !isBesideNow);
        // The places stay as they are under a drag.
        if (!slider_->isSliderDown()) {
            updates_ = sourceOf(document)->updates();
            const QSignalBlocker blocker(slider_);
            slider_->setRange(0, int(updates_.size()) - 1);
            slider_->setValue(past == 0 ? slider_->maximum()
                                        : int(std::ranges::lower_bound(updates_, past) - updates_.begin()));
        }
        // Nothing announces the updates of an image that stays in the past.
        if (past != 0)
            soon_.start();
    }

    const ImageSet& images_;
    Opener& opener_;
    std::vector<std::int64_t> updates_;
    QLabel* place_ = elidedLabel("hint");
    QToolButton* compare_ = textButton("compareWithNow", Text::tr("Compare with now"),
                                       Text::tr("This update becomes A, and the latest B"));
    QToolButton* now_ = textButton("backToNow", Text::tr("Now"), Text::tr("Follow the latest update again"));
    QSlider* slider_ = new QSlider(Qt::Horizontal);
    /// Updates may come hundreds of times a second.
    Delay soon_{100, [this] { refresh(); }};
};

} // namespace

QWidget* makeHistoryControls(const ImageSet& images, Opener& opener, LiveDocuments& live) {
    return new HistoryControls(images, opener, live);
}

} // namespace texelview
