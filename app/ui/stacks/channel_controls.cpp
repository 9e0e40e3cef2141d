#include "base/messages.h"
#include "ui/stacks/stack_controls.h"
#include "ui/widgets/range_fields.h"
#include "ui/widgets/theme.h"
#include <QAbstractItemView>

#include <QCheckBox>
#include <QComboBox>
#include <QSpinBox>
#include <QToolButton>
#include <QVBoxLayout>

namespace texelview {

namespace {

const QList<QColor> channelColors{Qt::red,    Qt::green,           Qt::blue, Qt::cyan, Qt::magenta,
                                  Qt::yellow, QColor(255, 128, 0), Qt::white};

QIcon swatchIcon(const QColor& color) {
    QPixmap swatch(12, 12);
    swatch.fill(color);
    return swatch;
}

class ChannelRow : public QWidget {
public:
    ChannelRow(const ImageSet& images, Looks& looks, int index)
        : images_(images), looks_(looks), index_(index),
          range_(new RangeFields(QString("channelRange%1").arg(index))) {
        shown_->setObjectName(QString("channel%1").arg(index));
        shown_->setFocusPolicy(Qt::TabFocus);
        number_->setAccessibleName(Text::tr("Channel"));
        number_->setKeyboardTracking(false);
        color_ = choiceBox(QString("channelColor%1").arg(index), Text::tr("The channel's colour"), {});
        const QStringList names{Text::tr("Red"),    Text::tr("Green"),   Text::tr("Blue"),
                                Text::tr("Cyan"),   Text::tr("Magenta"), Text::tr("Yellow"),
                                Text::tr("Orange"), Text::tr("Grey")};
        for (int i = 0; i < names.size(); ++i)
            color_->addItem(swatchIcon(channelColors[i]), names[i]);
        // For the colour that it has, if that is none of those.
        color_->addItem({});
        color_->setFixedWidth(46);
        color_->view()->setMinimumWidth(color_->view()->sizeHintForColumn(0) + 16);
        QToolButton* reset = iconButton("reset", Text::tr("Back to the automatic range"));
        QHBoxLayout* row = makeRow(this, 4);
        for (QWidget* widget : std::initializer_list<QWidget*>{shown_, number_, color_})
            row->addWidget(widget);
        row->addWidget(range_, 1);
        row->addWidget(reset);

        connect(shown_, &QCheckBox::clicked, this,
                [this](bool isShown) { edit(&ChannelLook::isShown, isShown); });
        connect(number_, &QSpinBox::valueChanged, this,
                [this](int number) { edit(&ChannelLook::channel, number - 1); });
        connect(color_, &QComboBox::activated, this, [this](int chosen) {
            if (chosen < channelColors.size())
                edit(&ChannelLook::color, channelColors[chosen]);
        });
        connect(range_, &RangeFields::typed, this,
                [this](texel::Interval range) { edit(&ChannelLook::range, range); });
        connect(reset, &QToolButton::clicked, this, [this] { edit(&ChannelLook::range, std::nullopt); });
    }

    void display(const Document& stack, const ChannelLook& look) {
        const io::Axis& axis = *io::axisNamed(stack.image().info.axes, 'C');
        const bool isChoice = axis.length > mostCompositeChannels;
        const QString name =
            QString("%1 %2").arg(look.channel + 1).arg(axis.names.value(look.channel)).trimmed();
        shown_->setText(isChoice ? QString()
                                 : fontMetrics()
                                       .elidedText(name, Qt::ElideRight, fontMetrics().averageCharWidth() * 8)
                                       .replace('&', "&&"));
        shown_->setFixedWidth(shown_->sizeHint().width() > 50 ? fontMetrics().averageCharWidth() * 8 + 24
                                                              : shown_->sizeHint().width());
        shown_->setAccessibleName(Text::tr("Show channel %1").arg(name));
        shown_->setChecked(look.isShown);
        const QSignalBlocker blocker(number_);
        number_->setVisible(isChoice);
        number_->setRange(1, axis.length);
        if (number_->value() != look.channel + 1)
            number_->setValue(look.channel + 1);
        const auto own = int(channelColors.size());
        color_->setItemIcon(own, swatchIcon(look.color));
        color_->setCurrentIndex(channelColors.contains(look.color) ? int(channelColors.indexOf(look.color))
                                                                   : own);
        const auto shown =
            look.range ? look.range : looks_.rangeShown({stackInView(images_)}, 1 + look.channel);
        range_->display(shown.value_or(texel::Interval{0, 1}), look.range.has_value());
    }

private:
    template <typename Value, typename New>
    void edit(Value ChannelLook::*field, New value) {
        Document* stack = stackInView(images_);
        std::vector<ChannelLook> channels = channelLooksOf(stack->image().info, stack->look());
        channels.at(index_).*field = value;
        looks_.choose({stack});
        looks_.set(&ValueSettings::channels, channels);
    }

    const ImageSet& images_;
    Looks& looks_;
    const int index_;
    QCheckBox* shown_ = new QCheckBox;
    QSpinBox* number_ = new QSpinBox;
    QComboBox* color_ = nullptr;
    RangeFields* range_;
};

} // namespace

QWidget* makeChannelControls(const ImageSet& images, const ViewModel& viewModel, Looks& looks) {
    auto* controls = new QWidget;
    controls->setObjectName("channelControls");
    QVBoxLayout* column = makeColumn(controls, 3);
    const auto refresh = [=, &images, &viewModel, &looks] {
        const Document* stack =
            viewModel.state().stack == StackView::Composite ? stackInView(images) : nullptr;
        const std::vector<ChannelLook> channels =
            stack ? channelLooksOf(stack->image().info, stack->look()) : std::vector<ChannelLook>();
        controls->setVisible(!channels.empty());
        while (column->count() < std::ssize(channels))
            column->addWidget(new ChannelRow(images, looks, column->count()));
        for (int i = 0; i < column->count(); ++i) {
            auto* row = static_cast<ChannelRow*>(column->itemAt(i)->widget());
            row->setVisible(i < std::ssize(channels));
            if (i < std::ssize(channels))
                row->display(*stack, channels[i]);
        }
    };
    QObject::connect(&images, &ImageSet::imageChanged, controls, refresh);
    QObject::connect(&viewModel, &ViewModel::changed, controls, refresh);
    QObject::connect(&looks, &Looks::changed, controls, refresh);
    refresh();
    return controls;
}

} // namespace texelview
