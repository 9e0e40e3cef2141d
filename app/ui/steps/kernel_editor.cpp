#include "ui/steps/kernel_editor.h"
#include "base/messages.h"
#include "io/recipes/step_text.h"
#include "ui/widgets/theme.h"
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPushButton>
#include <QScrollBar>
#include <QSpinBox>
#include <QTableWidget>
#include <numeric>

namespace texelview {
namespace {

using io::TypedKernel;

constexpr int largestSide = 63;
/// More scroll.
constexpr int mostCellsShown = 7;

/// About its centre; new cells are 0.
TypedKernel resized(const TypedKernel& old, int width, int height) {
    TypedKernel kernel{texel::NumberRows(height, std::vector<double>(width)), old.divisor};
    const int left = (int(old.rows[0].size()) - width) / 2;
    const int top = (int(old.rows.size()) - height) / 2;
    for (int y = std::max(0, -top); y < std::min(height, height + top); ++y)
        for (int x = std::max(0, -left); x < std::min(width, width + left); ++x)
            kernel.rows[y][x] = old.rows[y + top][x + left];
    return kernel;
}

TypedKernel normalised(TypedKernel kernel) {
    kernel.divisor = 0;
    for (const auto& row : kernel.rows)
        kernel.divisor += std::reduce(row.begin(), row.end());
    if (std::abs(kernel.divisor) < 1e-12)
        refuse(KernelEditor::tr("these weights sum to 0"));
    return kernel;
}

} // namespace

KernelEditor::KernelEditor()
    : columns_(makeSide(tr("Columns"))), rows_(makeSide(tr("Rows"))), grid_(new QTableWidget),
      problem_(paragraph({}, "failure")) {
    grid_->setObjectName("weights");
    grid_->setAccessibleName(tr("Weights"));
    grid_->setToolTip(tr("Type a weight, or paste a whole kernel"));
    grid_->setSelectionMode(QAbstractItemView::SingleSelection);
    grid_->setTabKeyNavigation(false);
    grid_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (QHeaderView* header : {grid_->horizontalHeader(), grid_->verticalHeader()})
        header->hide();
    grid_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    grid_->horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance("-0.00"));
    grid_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    grid_->installEventFilter(this);
    connect(grid_, &QTableWidget::itemChanged, this, [this](const QTableWidgetItem* item) {
        offer([&] {
            TypedKernel kernel = kernel_;
            const TypedKernel cell = io::parseKernelArgument(item->text().replace(',', '.'));
            kernel.rows[item->row()][item->column()] = cell.rows[0][0] / cell.divisor;
            return kernel;
        });
    });
    problem_->hide();
    QVBoxLayout* column = makeColumn(this, 4);
    column->addLayout(makeButtons());
    column->addWidget(grid_);
    column->addWidget(problem_);
}

QSpinBox* KernelEditor::makeSide(const QString& name) {
    auto* box = new QSpinBox;
    box->setAccessibleName(name);
    box->setToolTip(name);
    box->setRange(1, largestSide);
    box->setSingleStep(2);
    box->setKeyboardTracking(false);
    box->setAlignment(Qt::AlignCenter);
    ignoreWheelUnlessFocused(box);
    connect(box, &QSpinBox::valueChanged, this, [this] {
        offer([this] { return resized(kernel_, columns_->value() | 1, rows_->value() | 1); });
    });
    return box;
}

QLayout* KernelEditor::makeButtons() {
    auto* presets = new QPushButton(tr("Presets"));
    presets->setMenu(new QMenu(presets));
    const std::pair<QString, const char*> kernels[]{
        {tr("Box"), "1,1,1;1,1,1;1,1,1/9"},
        {tr("Binomial"), "1,2,1;2,4,2;1,2,1/16"},
        {tr("Laplacian"), "0,1,0;1,-4,1;0,1,0"},
        {tr("Emboss"), "-2,-1,0;-1,1,1;0,1,2"},
        {tr("Motion, across"), "1,1,1,1,1,1,1/7"},
        {tr("Motion, diagonal"), "1,0,0,0,0;0,1,0,0,0;0,0,1,0,0;0,0,0,1,0;0,0,0,0,1/5"}};
    for (const auto& [name, weights] : kernels)
        presets->menu()->addAction(
            name, this, [this, typed = weights] { offer([&] { return io::parseKernelArgument(typed); }); });
    presets->menu()->addSeparator();
    presets->menu()->addAction(tr("Paste weights"), this, &KernelEditor::paste);
    presets->menu()->addAction(tr("Divide by their sum"), this,
                               [this] { offer([this] { return normalised(kernel_); }); });
    auto* row = new QHBoxLayout;
    row->addWidget(columns_);
    row->addWidget(plainLabel("×", "hint"));
    row->addWidget(rows_);
    row->addStretch();
    row->addWidget(presets);
    return row;
}

void KernelEditor::display(const TypedKernel& given) {
    const TypedKernel kernel{given.rows.empty() ? texel::NumberRows{{1}} : given.rows, given.divisor};
    const bool isSame = kernel.rows == kernel_.rows;
    kernel_ = kernel;
    if (isSame && grid_->rowCount() > 0)
        return;
    const int width = int(kernel.rows[0].size());
    const int height = int(kernel.rows.size());
    const QSignalBlocker quiet[]{QSignalBlocker(grid_), QSignalBlocker(columns_), QSignalBlocker(rows_)};
    columns_->setValue(width);
    rows_->setValue(height);
    grid_->setColumnCount(width);
    grid_->setRowCount(height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            if (!grid_->item(y, x))
                grid_->setItem(y, x, new QTableWidgetItem);
            QTableWidgetItem& cell = *grid_->item(y, x);
            cell.setText(QString::number(kernel.rows[y][x], 'g', 6));
            cell.setToolTip(io::numberText(kernel.rows[y][x]));
            cell.setTextAlignment(Qt::AlignCenter);
            cell.setBackground(x == width / 2 && y == height / 2 ? QBrush(palette().button()) : QBrush());
        }
    }
    const int bar = width > mostCellsShown ? grid_->horizontalScrollBar()->sizeHint().height() : 0;
    grid_->setFixedHeight(std::min(height, mostCellsShown) * grid_->verticalHeader()->defaultSectionSize() +
                          bar + 2);
}

void KernelEditor::offer(const std::function<TypedKernel()>& make) {
    try {
        const TypedKernel kernel = make();
        texel::Step trial = texel::makeStep("kernel");
        io::setKernel(trial, kernel);
        problem_->hide();
        emit edited(kernel);
    } catch (const std::exception& error) {
        problem_->setText(tr("Not taken: %1.").arg(error.what()));
        problem_->show();
    }
    // What was typed gives way to what counts.
    display(std::exchange(kernel_, {}));
}

void KernelEditor::paste() {
    offer([] { return io::parseKernelText(QApplication::clipboard()->text()); });
}

bool KernelEditor::eventFilter(QObject*, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
        return false;
    const auto& key = static_cast<const QKeyEvent&>(*event);
    const bool pastes = key.matches(QKeySequence::Paste);
    // Digits, signs and arrows are the window's keys elsewhere.
    const bool isWindows = key.modifiers().testFlag(Qt::ControlModifier) || key.key() == Qt::Key_Escape ||
                           (key.key() >= Qt::Key_F1 && key.key() <= Qt::Key_F35);
    if (event->type() == QEvent::ShortcutOverride && (pastes || !isWindows))
        event->accept();
    if (event->type() == QEvent::KeyPress && pastes)
        paste();
    return pastes;
}

} // namespace texelview
