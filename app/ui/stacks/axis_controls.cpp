#include "base/messages.h"
#include "ui/panels/panel_parts.h"
#include "ui/stacks/stack_controls.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/theme.h"

#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>
#include <QVBoxLayout>

namespace texelview {

namespace {

/// The order of an array's axes, in one click.
class AxisNames : public QWidget {
public:
    AxisNames(ImageSet& images, Opener& opener) : images_(images), opener_(opener) {
        QHBoxLayout* row = makeRow(this, 1);
        row->addWidget(shape_, 1);
        for (int i = 0; i < std::ssize(buttons_); ++i) {
            row->addWidget(
                buttons_[i] = textButton(
                    QString("axes%1").arg(i), {},
                    Text::tr("Take the array's axes so: N is a batch, T time, Z depth, and C channels")));
            buttons_[i]->setCheckable(true);
            connect(buttons_[i], &QToolButton::clicked, this,
                    [this, i] { opener_.renameAxes(*array(), buttons_[i]->text()); });
        }
        QToolButton* other = iconButton("more", Text::tr("Name the axes otherwise"));
        other->setObjectName("otherAxes");
        row->addWidget(other);
        connect(other, &QToolButton::clicked, this, [this] {
            const auto letters = askForText(this, Text::tr("Axes"), Text::tr("&Letters from NTZCYX"),
                                            io::lettersOf(array()->image().info.axes));
            if (letters && array())
                opener_.renameAxes(*array(), io::checkedLetters(*letters));
        });
    }

    void refresh() {
        setVisible(array() != nullptr);
        if (isHidden())
            return;
        const io::Axes& axes = array()->image().info.axes;
        shape_->setText(io::shapeText(io::shapeOf(axes)).replace('x', "×"));
        QStringList choices = io::likelyLetters(io::shapeOf(axes)).mid(0, std::ssize(buttons_));
        if (!choices.contains(io::lettersOf(axes)))
            choices.last() = io::lettersOf(axes);
        for (int i = 0; i < std::ssize(buttons_); ++i) {
            buttons_[i]->setVisible(i < choices.size());
            buttons_[i]->setText(choices.value(i));
            buttons_[i]->setChecked(choices.value(i) == io::lettersOf(axes));
        }
    }

private:
    /// Null unless it is an array whose axes could be taken otherwise.
    Document* array() const {
        Document* document = images_.current();
        const bool isArray = document && document->image().info.axesOrigin != io::AxesOrigin::File;
        const auto isLong = [](const io::Axis& axis) { return axis.length > 1; };
        return isArray && std::ranges::count_if(document->image().info.axes, isLong) > 2 ? document : nullptr;
    }

    ImageSet& images_;
    Opener& opener_;
    QLabel* shape_ = elidedLabel("hint");
    std::array<QToolButton*, 3> buttons_{};
};

class AxisSlider : public QWidget {
public:
    /// Of the axes that index frames.
    AxisSlider(ImageSet& images, Opener& opener, int index)
        : images_(images), opener_(opener), index_(index) {
        slider_->setObjectName(index == 0 ? "frames" : QString("frames%1").arg(index));
        slider_->setFocusPolicy(Qt::TabFocus);
        box_->setKeyboardTracking(false);
        box_->setToolTip(Text::tr("Type a number, or step through the frames with , and ."));
        QHBoxLayout* row = makeRow(this, 6);
        row->addWidget(slider_, 1);
        row->addWidget(value_);
        row->addWidget(box_);
        connect(slider_, &QSlider::valueChanged, box_, &QSpinBox::setValue);
        connect(box_, &QSpinBox::valueChanged, this, &AxisSlider::goTo);
    }

    void refresh(bool isWanted) {
        const Document* stack = stackInView(images_);
        const io::Axes axes = stack ? io::frameAxesOf(stack->image().info.axes) : io::Axes();
        setVisible(isWanted && index_ < std::ssize(axes));
        if (index_ >= std::ssize(axes))
            return;
        const io::Axis& axis = axes[index_];
        const bool isOnlyFrames = axes.size() == 1 && axis.spacing == 0 &&
                                  stack->image().info.axesOrigin == io::AxesOrigin::File &&
                                  QString("NT").contains(axis.letter);
        const QString name = isOnlyFrames ? Text::tr("Frame") : QString(axis.letter);
        const int place = io::placeAlong(axes, opener_.wantedPartOf(*stack).frame, axis.letter);
        const std::array blockers{QSignalBlocker(slider_), QSignalBlocker(box_)};
        slider_->setAccessibleName(name);
        slider_->setRange(1, axis.length);
        slider_->setPageStep(axis.length / 10 + 1);
        slider_->setValue(place + 1);
        // Setting them again would undo what is being typed.
        if (box_->accessibleName() != name || box_->maximum() != axis.length || box_->value() != place + 1) {
            box_->setAccessibleName(name);
            box_->setPrefix(name + ' ');
            box_->setSuffix(Text::tr(" of %1").arg(axis.length));
            box_->setRange(1, axis.length);
            box_->setValue(place + 1);
        }
        const auto textAt = [&](int at) {
            return axis.spacing > 0 ? distanceText(axis, at)
                                    : fontMetrics().elidedText(axis.names.value(at), Qt::ElideRight, 70);
        };
        int widest = 0;
        for (int at = std::max(axis.length - 8, 0); at < axis.length; ++at)
            widest = std::max(widest, fontMetrics().horizontalAdvance(textAt(at)));
        value_->setFixedWidth(widest);
        value_->setText(textAt(place));
    }

private:
    void goTo(int number) {
        Document& stack = *stackInView(images_);
        goAlong(opener_, stack, io::frameAxesOf(stack.image().info.axes).at(index_).letter, number - 1);
    }

    ImageSet& images_;
    Opener& opener_;
    const int index_;
    QSlider* slider_ = new QSlider(Qt::Horizontal);
    QLabel* value_ = plainLabel({}, "hint");
    QSpinBox* box_ = new QSpinBox;
};

} // namespace

QWidget* makeAxisControls(ImageSet& images, ViewModel& viewModel, Opener& opener, const Commands& commands) {
    auto* controls = new QWidget;
    controls->setObjectName("axisControls");
    QVBoxLayout* column = makeColumn(controls, 4);
    QHBoxLayout* views = makeRow(nullptr, 2);
    column->addLayout(views);
    for (const char* name : {"mosaic", "composite", "projection", "layOver"}) {
        QToolButton* button = buttonFor(commands[name]);
        button->setObjectName(QString(name) + "Button");
        button->setToolButtonStyle(Qt::ToolButtonTextOnly);
        // Four in a row would be wider than the panel.
        QString(name) == "layOver" ? column->insertWidget(0, button, 0, Qt::AlignLeft)
                                   : views->addWidget(button);
    }
    QComboBox* along = choiceBox("tilesAlong", Text::tr("What the mosaic's tiles run along"), {});
    views->addStretch();
    views->addWidget(along);
    const auto lettersNow = [&] {
        return stackInView(images) ? stackAxesOf(stackInView(images)->image().info) : QString();
    };
    QObject::connect(along, &QComboBox::activated, controls, [=, &viewModel](int index) {
        viewModel.set(&ViewState::zoom, std::nullopt);
        viewModel.set(&ViewState::tilesAlong, index == 0 ? '\0' : lettersNow()[index - 1].toLatin1());
    });
    auto* names = new AxisNames(images, opener);
    column->addWidget(names);
    std::array<AxisSlider*, 4> sliders{};
    for (int i = 0; i < std::ssize(sliders); ++i)
        column->addWidget(sliders[i] = new AxisSlider(images, opener, i));

    QLabel* measured = elidedLabel("hint");
    column->addWidget(measured);

    const auto refresh = [=, &images, &viewModel] {
        const Document* stack = stackInView(images);
        const ViewState& view = viewModel.state();
        const auto formatOf = [&](int side) { return images.side(side).document->image().info.pixelFormat; };
        // Where B is plainly no rival of A.
        const bool suggestsOverlay = images.side(0).document != images.side(1).document &&
                                     !isPhoto(formatOf(1)) &&
                                     (formatOf(0).isData() != formatOf(1).isData() ||
                                      formatOf(0).ownChannels().size() != formatOf(1).ownChannels().size() ||
                                      formatOf(0).depth != formatOf(1).depth);
        controls->setVisible(stack || suggestsOverlay);
        for (const auto& [name, isShown] : {std::pair{"mosaicButton", stack != nullptr},
                                            {"compositeButton", stack && mayBeComposite(*stack)},
                                            {"projectionButton", stack != nullptr},
                                            {"layOverButton", suggestsOverlay}})
            controls->findChild<QWidget*>(name)->setVisible(isShown);
        const QString letters = lettersNow();
        along->setVisible(view.stack == StackView::Mosaic && letters.size() > 1);
        setChoices(*along, QStringList{Text::tr("All")} + letters.split("", Qt::SkipEmptyParts),
                   int(letters.indexOf(view.tilesAlong)) + 1);
        names->refresh();
        measured->setVisible(stack && view.stack == StackView::Mosaic && stack->image().info.frameCount > 1);
        if (stack)
            measured->setText(Text::tr("Measures are of %1. Click a tile.")
                                  .arg(io::placeText(stack->image().info.axes, stack->image().part.frame)));
        const QString whole = stack ? axesTakenWhole(*stack, view) : QString();
        const QString own = stack ? io::lettersOf(io::frameAxesOf(stack->image().info.axes)) : QString();
        for (int i = 0; i < std::ssize(sliders); ++i)
            sliders[i]->refresh(i < own.size() && !whole.contains(own[i]));
    };
    connectAll(controls, refresh, images, &ImageSet::listChanged, &ImageSet::currentChanged,
               &ImageSet::sidesChanged, &ImageSet::imageChanged, &ImageSet::stepsChanged);
    QObject::connect(&opener, &Opener::changed, controls, refresh);
    QObject::connect(&viewModel, &ViewModel::changed, controls, refresh);
    refresh();
    return controls;
}

} // namespace texelview
