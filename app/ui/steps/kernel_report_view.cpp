#include "ui/steps/kernel_report_view.h"

#include "base/path.h"
#include "ui/widgets/theme.h"

#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QScrollBar>
#include <QVBoxLayout>

namespace texelview {

namespace {

QPlainTextEdit* makeTextBox(const char* name, const QString& description) {
    auto* box = new QPlainTextEdit;
    box->setObjectName(name);
    box->setAccessibleName(description);
    box->setToolTip(description);
    box->setReadOnly(true);
    box->setTabChangesFocus(true);
    box->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return box;
}

/// It stays where it was scrolled to, as a slider renews it many times a second.
void showText(QPlainTextEdit& box, const QString& text, int linesForEach) {
    box.setVisible(!text.isEmpty());
    if (text == box.toPlainText())
        return;
    const int scrolled = box.verticalScrollBar()->value();
    box.setPlainText(text);
    box.verticalScrollBar()->setValue(scrolled);
    box.setFixedHeight(
        std::clamp(linesForEach * box.blockCount() + 1, 3, 12) * box.fontMetrics().lineSpacing() + 12);
}

/// For a narrow card: without the file's own name, the indents and the lines that only point.
QString logForCard(const texel::KernelReport& report) {
    static const QRegularExpression idle(
        R"(^([\^~]*|\d+ .*errors? detected in .*|Compilation terminated\.|Remark: .*)$)");
    const QRegularExpression place('^' + QRegularExpression::escape(Path(report.step.file()).name().shown()) +
                                   R"(\((\d+)\): )");
    QStringList lines;
    for (const QString& line : QString::fromStdString(report.log).split('\n'))
        if (!line.trimmed().contains(idle))
            lines << (line.startsWith(' ')
                          ? "  " + line.trimmed()
                          : QString(line).replace(place, KernelReportView::tr("Line \\1, ")));
    return lines.join('\n');
}

QString costOf(const texel::KernelReport::Run& run, bool hasPrinted) {
    const auto figure = [](double value, int fine) {
        return QString::number(value, 'f', value < 1 ? fine : value < 10 ? fine - 1 : 0);
    };
    const auto memory = [](int bytes) {
        return bytes < 1024 ? QString("%1 B").arg(bytes) : QString("%1 KB").arg(bytes / 1024.0, 0, 'f', 1);
    };
    QStringList lines{
        KernelReportView::tr("%1 ms, %2× a copy")
            .arg(figure(run.milliseconds, 3), figure(run.milliseconds / run.copyMilliseconds, 2)),
        run.sharedBytes > 0 ? KernelReportView::tr("%1 registers, %2 of shared memory")
                                  .arg(run.registers)
                                  .arg(memory(run.sharedBytes))
                            : KernelReportView::tr("%1 registers, no shared memory").arg(run.registers)};
    if (hasPrinted)
        lines[0] += KernelReportView::tr(", printing included");
    if (run.localBytes > 0)
        lines << KernelReportView::tr("%1 of local memory a thread").arg(memory(run.localBytes));
    return lines.join('\n');
}

} // namespace

KernelReportView::KernelReportView()
    : cost_(paragraph({}, "kernelCost")), remarks_(paragraph({}, "kernelRemarks")),
      log_(makeTextBox("kernelLog", tr("The compiler's errors and warnings"))),
      printed_(makeTextBox("kernelOutput", tr("What the kernel printed"))), sayRunning_(400, [this] {
          cost_->setText(tr("Running…"));
          cost_->show();
      }) {
    cost_->setToolTip(
        tr("The kernel alone, by the GPU's clock, against one that copies the same float4 pixels"));
    printed_->setLineWrapMode(QPlainTextEdit::NoWrap);
    QVBoxLayout* column = makeColumn(this, 4);
    for (QWidget* part : std::initializer_list<QWidget*>{cost_, remarks_, log_, printed_})
        column->addWidget(part);
}

void KernelReportView::display(const texel::KernelReport* report, bool isRunning) {
    isRunning ? sayRunning_.start() : sayRunning_.stop();
    QString cost;
    QStringList remarks;
    if (report && report->run) {
        cost = costOf(*report->run, !report->printed.empty());
        for (const std::string& remark : remarksOn(*report->run))
            remarks << QString::fromStdString(remark);
    }
    for (const auto& [label, text] : {std::pair{cost_, cost}, {remarks_, remarks.join(' ')}}) {
        label->setText(text);
        label->setVisible(!text.isEmpty());
    }
    showText(*log_, report ? logForCard(*report) : QString(), 2);
    showText(*printed_,
             report ? QString::fromStdString(report->printed).remove(QRegularExpression("\n+$")) : QString(),
             1);
}

} // namespace texelview
