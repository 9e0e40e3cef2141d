#include "ui/steps/formula_editor.h"
#include "base/messages.h"
#include "ui/widgets/theme.h"
#include <QFontDatabase>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <texel/formula.h>

namespace texelview {

FormulaEditor::FormulaEditor() : field_(new QPlainTextEdit), problem_(paragraph({}, "failure")) {
    field_->setObjectName("formula");
    field_->setAccessibleName(tr("Formula"));
    field_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    field_->setTabChangesFocus(true);
    field_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    field_->setFixedHeight(3 * field_->fontMetrics().lineSpacing() + 12);
    field_->setToolTip(tr("v: this channel. r g b a: the pixel. x y: its place. w h: the size.\n"
                          "v(dx, dy): a neighbour. v2: a second image. p1 to p4: sliders.\n"
                          "abs min max clamp mix floor round sqrt exp log log2 pow sin cos atan2 isnan\n"
                          "Put ; between formulas for red, green, blue and alpha."));
    setFocusProxy(field_);
    connect(field_, &QPlainTextEdit::textChanged, this, [this] {
        if (!markErrors() || field_->toPlainText() == lastGood_)
            return;
        if (!pause_.isRunning())
            emit typingStarted();
        pause_.restart();
        lastGood_ = field_->toPlainText();
        emit edited(lastGood_, {});
    });
    problem_->hide();
    auto* row = new QHBoxLayout;
    row->addWidget(plainLabel("v  r g b a  x y  p1  v2", "hint"), 1);
    row->itemAt(0)->widget()->setToolTip(field_->toolTip());
    row->addWidget(makeExamples());
    QVBoxLayout* column = makeColumn(this, 4);
    column->addWidget(field_);
    column->addWidget(problem_);
    column->addLayout(row);
}

QWidget* FormulaEditor::makeExamples() {
    auto* button = new QPushButton(tr("Examples"));
    button->setMenu(new QMenu(button));
    const std::tuple<QString, QString, double> examples[]{
        {tr("Invert"), "1 - v", 0},
        {tr("Swap red and blue"), "b; g; r", 0},
        {tr("Posterise"), "round(sqrt(v) * (2 + 14 * p1))^2 / (2 + 14 * p1)^2", 0.2},
        {tr("Slope across"), "0.2 + 8 * p1 * (v(1, 0) - v(-1, 0))", 0.25},
        {tr("Mark highlights"), "v > p1 ? (x + y) % 8 < 4 : v", 0.8},
        {tr("Replace NaN"), "isnan(v) ? p1 : v", 0},
        {tr("Ratio to a second image"), "p1 * v / max(v2, 0.0001)", 0.5}};
    for (const auto& [name, formula, p1] : examples)
        button->menu()->addAction(name, this, [this, text = formula, value = p1] {
            lastGood_.clear();
            display(text);
            emit edited(text, value);
        });
    return button;
}

void FormulaEditor::display(const QString& formula) {
    if (formula == lastGood_)
        return;
    lastGood_ = formula;
    field_->setPlainText(formula);
}

bool FormulaEditor::markErrors() {
    QList<QTextEdit::ExtraSelection> marks;
    try {
        texel::needsOfFormula(field_->toPlainText().toStdString());
    } catch (const texel::FormulaError& error) {
        QTextEdit::ExtraSelection& mark =
            marks.emplace_back(QTextEdit::ExtraSelection{QTextCursor(field_->document()), {}});
        // Where something is missing at the end, the last character stands for it.
        mark.cursor.setPosition(std::max(0, std::min(error.column, int(field_->toPlainText().size())) - 1));
        mark.cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
        mark.format.setBackground(QColor(0xb8, 0x45, 0x3e));
        const QString cause = error.what();
        problem_->setText(capitalized(cause) + '.');
    }
    field_->setExtraSelections(marks);
    problem_->setVisible(!marks.isEmpty());
    return marks.isEmpty();
}

} // namespace texelview
