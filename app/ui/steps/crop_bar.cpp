#include "ui/steps/crop_bar.h"

#include "base/messages.h"
#include "core/steps/step_edits.h"
#include "ui/steps/crop_tool.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/value_editor.h"

#include <QFrame>
#include <QPushButton>

namespace texelview {
namespace {

QSizeF lyingDown(QSizeF shape) {
    return shape.width() < shape.height() ? shape.transposed() : shape;
}

QComboBox* makeRatioBox(CropTool& tool) {
    constexpr int own = 1;
    QComboBox* box =
        choiceBox("cropRatio", Text::tr("The shape of the crop. Shift keeps any shape while you drag."),
                  {Text::tr("Free"), Text::tr("Original")});
    for (const QSize shape : {QSize(1, 1), {5, 4}, {4, 3}, {3, 2}, {16, 10}, {16, 9}, {2, 1}})
        box->addItem(QString("%1:%2").arg(shape.width()).arg(shape.height()), QSizeF(shape));
    QObject::connect(box, &QComboBox::activated, &tool, [&tool, box](int index) {
        const texel::Size canvas = tool.framing()->canvas();
        tool.chooseShape(index == 0 ? std::nullopt
                                    : std::optional(index == own ? QSizeF(canvas.width, canvas.height)
                                                                 : box->currentData().toSizeF()),
                         false);
        focusImage(box);
    });
    QObject::connect(&tool, &CropTool::changed, box, [&tool, box] {
        box->setCurrentIndex(tool.lock() ? std::max(box->findData(lyingDown(*tool.lock())), +own) : 0);
    });
    return box;
}

} // namespace

QWidget* makeCropBar(CropTool& tool, QAction* level) {
    auto* bar = new QFrame;
    bar->setObjectName("toolOptions");
    QHBoxLayout* row = makeRow(bar, 4, {10, 4, 8, 4});
    const auto add = [&](const char* iconName, const QString& description,
                         const std::function<void()>& action) {
        QToolButton* button = iconButton(iconName, description);
        button->setIconSize({18, 18});
        button->setFocusPolicy(Qt::TabFocus);
        QObject::connect(button, &QToolButton::clicked, &tool, action);
        row->addWidget(button);
        return button;
    };

    row->addWidget(plainLabel(Text::tr("Ratio"), "hint"));
    row->addWidget(makeRatioBox(tool));
    QToolButton* swap = add("portrait", Text::tr("Swap the crop's width and height"),
                            [&tool] { tool.chooseShape(tool.lock()->transposed(), true); });
    row->addSpacing(12);
    add("turn-left", Text::tr("Turn 90° anticlockwise"), [&tool] { tool.turn(-1); });
    add("turn-right", Text::tr("Turn 90° clockwise"), [&tool] { tool.turn(1); });
    row->addSpacing(12);

    const texel::StepInfo& straighten = describe(stepWithTool(texel::ImageTool::Horizon));
    texel::ParameterInfo angle = straighten.parameters[0];
    angle.label = straighten.label;
    auto* tilt = new ValueEditor(angle);
    tilt->setMaximumWidth(520);
    row->addWidget(tilt, 100);
    QObject::connect(tilt, &ValueEditor::edited, &tool, [&tool](double degrees) {
        tool.edit([&](Framing& framing) { framing.setTilt(degrees); });
    });
    QObject::connect(tilt, &ValueEditor::dragStarted, &tool, [&tool] { tool.setDragging(true); });
    QObject::connect(tilt, &ValueEditor::dragEnded, &tool, [&tool] { tool.setDragging(false); });
    add("level", Text::tr("Drag along a horizon to make it level (H)"), [level] { level->trigger(); });

    QLabel* size = plainLabel({}, "hint");
    size->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    size->setMinimumWidth(size->fontMetrics().horizontalAdvance("00000 × 0000"));
    auto* cancel = new QPushButton(Text::tr("Cancel"));
    auto* done = new QPushButton(Text::tr("Done"));
    done->setObjectName("primary");
    row->addStretch(1);
    row->addWidget(size);
    row->addSpacing(6);
    row->addWidget(cancel);
    row->addWidget(done);
    QObject::connect(cancel, &QPushButton::clicked, &tool, &CropTool::cancel);
    QObject::connect(done, &QPushButton::clicked, &tool, &CropTool::finish);

    QObject::connect(&tool, &CropTool::changed, bar, [=, &tool] {
        if (!tool.framing() && bar->isAncestorOf(bar->window()->focusWidget()))
            focusImage(bar);
        bar->setVisible(tool.framing().has_value());
        if (!tool.framing())
            return;
        const texel::Rect crop = tool.framing()->rectangle();
        size->setText(QString("%1 × %2").arg(crop.width).arg(crop.height));
        tilt->display(tool.framing()->tilt());
        swap->setEnabled(tool.lock().has_value());
    });
    bar->hide();
    return bar;
}

} // namespace texelview
