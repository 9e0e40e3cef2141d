#include "ui/export/batch_panel.h"
#include "io/recipes/kernel_files.h"
#include <QMessageBox>

#include "base/messages.h"
#include "core/batch/export.h"
#include "io/files/file_claims.h"
#include "io/folder.h"
#include "io/support/failure.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/theme.h"

#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>

#include <QCheckBox>
#include <QProgressBar>
#include <QStyle>

namespace texelview {

namespace {

Path typedPath(const QLineEdit* field) {
    const QString text = field->text();
    return text == "~" || text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text;
}

} // namespace

namespace {

io::Recipe readAfterConsent(const Path& path, QWidget* parent) {
    for (const Path& kernel : io::kernelsAwaitingConsent(io::readRecipe(path))) {
        QMessageBox question(
            QMessageBox::Question, BatchPanel::tr("Run a kernel?"),
            BatchPanel::tr("This recipe runs %1, which is a program. Let it run?").arg(kernel.shown()),
            QMessageBox::No | QMessageBox::Yes, parent);
        question.setTextFormat(Qt::PlainText);
        question.setDefaultButton(QMessageBox::No);
        if (question.exec() != QMessageBox::Yes)
            refuse(BatchPanel::tr("The recipe is not used, as its kernel may not run."));
        io::allowKernel(kernel);
    }
    return io::readRecipe(path);
}

} // namespace

BatchPanel::BatchPanel(BatchSources sources, bool takesKeepers)
    : sources_(std::move(sources)), fields_(new QWidget), input_(new QLineEdit), output_(new QLineEdit),
      keepers_(new QCheckBox(tr("Only the &keepers (%1)").arg(sources_.keepers.size()))),
      steps_(choiceBox("batchSteps", tr("The steps that each file gets"),
                       {tr("This image's, for all"), tr("Each image's own")})),
      then_(choiceBox("commonSteps", tr("The steps that all files get after their own"),
                      {tr("Nothing more"), tr("This image's steps"), tr("A recipe…")})),
      existing_(choiceBox("existing", tr("What to do where an output exists"),
                          {tr("Report an error"), tr("Skip, to resume"), tr("Replace")})),
      bar_(new QProgressBar), status_(paragraph({}, "batchStatus")),
      failures_(paragraph({}, "batchRemarks")) {
    fields_->setLayout(makeFields());
    keepers_->setChecked(takesKeepers);
    bar_->setTextVisible(false);
    bar_->setFixedHeight(8);
    bar_->hide();
    failures_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    failures_->setAccessibleName(tr("Failures and remarks"));

    failures_->hide();
    QVBoxLayout* column = makeColumn(this);
    for (QWidget* widget : std::initializer_list<QWidget*>{fields_, bar_, status_, failures_})
        column->addWidget(widget);

    connect(&job_, &Activity::ended, this, &BatchPanel::busyChanged);
    connect(this, &BatchPanel::busyChanged, this, [this] {
        fields_->setEnabled(!isRunning());
        bar_->setVisible(isRunning());
    });
    connect(&job_, &JobQueue::failed, this,
            [this](const std::exception_ptr& failure) { status_->setText(messageOf(failure)); });
}

QLayout* BatchPanel::makeFields() {
    const Path folder = sources_.image.isEmpty() ? Path() : sources_.image.folder();
    input_->setObjectName("input");
    input_->setText(folder.stored());
    output_->setText((folder.isEmpty() ? Path() : folder / "results").stored());
    connect(input_, &QLineEdit::textEdited, this, [this] { files_.clear(); });

    QFormLayout* form = makeForm();
    const auto addFolder = [&](const QString& label, QLineEdit* field, const QString& name) {
        QHBoxLayout* row = makeRow(nullptr, 2);
        field->setAccessibleName(name);
        QToolButton* choose = iconButton("folder", name);
        row->addWidget(field, 1);
        row->addWidget(choose);
        connect(choose, &QToolButton::clicked, this, [=, this] {
            if (const QString chosen = QFileDialog::getExistingDirectory(this, name, field->text());
                !chosen.isEmpty()) {
                field->setText(chosen);
                emit field->textEdited(chosen);
            }
        });
        auto* title = new QLabel(label);
        title->setBuddy(field);
        // Qt measures a label with a mnemonic a little too narrow.
        title->setMinimumWidth(fontMetrics().horizontalAdvance(label));
        form->addRow(title, row);
        return row;
    };
    QToolButton* chooseFiles = iconButton("file", tr("Choose single files"));
    connect(chooseFiles, &QToolButton::clicked, this, [=, this] {
        if (const QStringList chosen =
                QFileDialog::getOpenFileNames(this, chooseFiles->toolTip(), {}, imageFilter());
            !chosen.isEmpty()) {
            files_ = {chosen.begin(), chosen.end()};
            input_->setText(tr("Chosen files: %1").arg(chosen.size()));
        }
    });
    addFolder(tr("F&rom"), input_, tr("Choose the folder to export"))->addWidget(chooseFiles);
    form->addRow(QString(), keepers_);
    form->setRowVisible(keepers_, !sources_.keepers.isEmpty());
    connect(keepers_, &QCheckBox::toggled, input_, &QWidget::setDisabled);
    connect(input_, &QLineEdit::textChanged, keepers_, [this] { keepers_->setChecked(false); });
    addFolder(tr("&To"), output_, tr("Choose the folder to export to"));
    addStepFields(*form);
    form->addRow(tr("E&xisting files"), existing_);
    return form;
}

void BatchPanel::addStepFields(QFormLayout& form) {
    steps_->setCurrentIndex(sources_.carriesSteps || sources_.image.isEmpty() ? 0 : 1);
    steps_->setItemText(1, tr("Each image's own (%1 edited)").arg(sources_.ownSteps.size()));
    form.addRow(tr("&Steps"), steps_);

    form.addRow(tr("The&n"), then_);
    for (QComboBox* box : {steps_, then_, existing_})
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    const auto showRows = [this, &form] {
        form.setRowVisible(then_, steps_->currentIndex() == 1);
        emit stepsChanged();
    };
    connect(steps_, &QComboBox::activated, this, showRows);
    connect(then_, &QComboBox::activated, this, &BatchPanel::chooseCommonSteps);
    showRows();
}

void BatchPanel::chooseCommonSteps(int index) {
    try {
        const Path path = index == 2 ? QFileDialog::getOpenFileName(this, tr("Open a recipe"), {},
                                                                    tr("Recipes (*.json);;All files (*)"))
                                     : QString();
        recipe_ = path.isEmpty() ? io::Recipe{} : readAfterConsent(path, this);
        then_->setItemText(2, path.isEmpty() ? tr("A recipe…") : path.name().shown());
        then_->setCurrentIndex(index == 2 && path.isEmpty() ? 0 : index);
        stepsOfImage();
    } catch (const std::exception&) {
        then_->setCurrentIndex(0);
        status_->setText(messageOf(std::current_exception()));
    }
    emit stepsChanged();
}

StepPlan BatchPanel::plan() const {
    if (steps_->currentIndex() == 0)
        return {{}, sources_.steps};
    if (then_->currentIndex() == 1)
        return {sources_.ownSteps, sources_.steps, sources_.image};
    // A recipe does not say which size its crop was set on.
    return {sources_.ownSteps,
            then_->currentIndex() == 2 ? std::optional(SharedSteps{recipe_}) : std::nullopt};
}

io::Recipe BatchPanel::stepsOfImage() const {
    return plan().stepsOf(sources_.image, {});
}

void BatchPanel::start(ProcessSettings settings, const QString& extension) {
    settings.skipExisting = existing_->currentIndex() == 1;
    settings.write.overwrite = existing_->currentIndex() == 2;
    job_.start([this, settings, open = sources_.openFiles, steps = plan(),
                inputs = keepers_->isChecked() ? sources_.keepers
                         : files_.isEmpty()    ? Paths{typedPath(input_)}
                                               : files_,
                output = typedPath(output_), extension](const JobContext& context) mutable {
        if (output.isEmpty())
            refuse(tr("Choose an output folder."));
        QStringList skipped;
        const std::vector<Conversion> conversions =
            conversionsInto(output, io::expandFolders(inputs, false, &skipped, output), extension, true);
        for (const auto& [from, to, parts] : conversions)
            if (isSameFile(from, to))
                refuse(tr("%1 would be replaced by its own result. Choose another folder or format.")
                           .arg(from.shown()));
        io::FileClaims claims;
        claims.read(open);
        claims.read(io::filesOf(steps.common.value_or(SharedSteps{}).recipe));
        for (const auto& [path, recipe] : steps.own)
            claims.read(io::filesOf(recipe));
        for (const Conversion& each : conversions)
            claims.read({each.input});
        for (const Conversion& each : conversions)
            if (!settings.skips(each.output))
                claims.write(each.output);
        for (const Conversion& each : conversions) {
            io::Recipe& recipe = settings.ownRecipes[each.input.absolute()] =
                steps.stepsOf(each.input, settings.read);
            std::ranges::copy(settings.recipe.steps, std::back_inserter(recipe.steps));
        }
        // The first file's steps stand for all that have the same, and choose the back end.
        settings.recipe = settings.ownRecipes[conversions.at(0).input.absolute()];
        std::erase_if(settings.ownRecipes, [&](const auto& own) { return own.second == settings.recipe; });
        io::makeFolder(output);
        BatchOutcome outcome =
            runBatch(conversions, settings, context.stop, [&](const BatchProgress& progress) {
                context.deliver([this, progress] { showProgress(progress); });
            });
        outcome.remarks << skipped << remarksOf({.withheld = outcome.withheld});
        context.deliverAnyway([this, outcome, wasStopped = context.stop.stop_requested()] {
            showOutcome(outcome, wasStopped);
        });
    });
    failures_->hide();
    showProgress({0, 1});
    status_->setText(tr("Starting…"));
    emit busyChanged();
}

void BatchPanel::showProgress(const BatchProgress& progress) {
    bar_->setRange(0, progress.total);
    bar_->setValue(progress.done);
    const QString count = tr("%1 of %2").arg(progress.done).arg(progress.total);
    status_->setText(progress.secondsLeft ? tr("%1, %2 left").arg(count, durationText(*progress.secondsLeft))
                                          : count);
}

void BatchPanel::showOutcome(const BatchOutcome& outcome, bool wasStopped) {
    status_->setText((wasStopped ? tr("Stopped: %1 written, %2 skipped, %3 failed.")
                                 : tr("Done: %1 written, %2 skipped, %3 failed."))
                         .arg(outcome.written)
                         .arg(outcome.skipped)
                         .arg(outcome.failures.size()));
    if (outcome.written > 0)
        status_->setText(
            status_->text() + '\n' +
            tr("%1 before, %2 after.").arg(bytesText(outcome.bytesBefore), bytesText(outcome.bytesAfter)));
    if (!outcome.failures.filter(io::AlreadyExists::cause).isEmpty())
        status_->setText(status_->text() + '\n' +
                         tr("To write over earlier results, choose Replace under Existing files."));
    status_->setProperty("fails", !outcome.failures.isEmpty());
    style()->polish(status_);
    QStringList lines = outcome.failures + outcome.remarks;
    // The folder is named above, and would not wrap.
    lines.replaceInStrings(typedPath(output_).shown() + '/', typedPath(output_).name().shown() + '/');
    lines.replaceInStrings(typedPath(input_).shown() + '/', "");
    constexpr int mostLines = 500;
    failures_->setText(
        lines.mid(0, mostLines).join("\n\n") +
        (lines.size() > mostLines ? "\n\n" + tr("And %1 more.").arg(lines.size() - mostLines) : QString()));
    failures_->setVisible(!lines.isEmpty());
}

} // namespace texelview
