#include "ui/dialogs/simple_dialogs.h"

#include "base/messages.h"
#include "core/steps/variants.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/theme.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QWidget>

namespace texelview {
void askToSweep(QWidget* parent, ImageSet& images) {
    const QPointer<Document> document = images.current();
    const io::Recipe recipe = document->steps().recipe();
    const std::vector<Sweep> sweeps = sweepsOf(recipe);
    QStringList labels;
    for (const Sweep& sweep : sweeps)
        labels << sweep.label;

    Dialog dialog(parent, Text::tr("Sweep into variants"));
    QComboBox* setting =
        choiceBox("setting", Text::tr("The setting that differs between the variants"), labels);
    auto* values = new QLineEdit;
    values->setObjectName("values");
    values->setMinimumWidth(values->fontMetrics().averageCharWidth() * 42);
    QLabel* outcome = paragraph();
    QFormLayout* form = makeForm();
    form->addRow(Text::tr("&Setting"), setting);
    form->addRow(Text::tr("&Values"), values);
    form->addRow(QString(), outcome);
    dialog.column().addLayout(form);
    auto* accept = dialog.addButtons(Text::tr("&Make variants"))->findChild<QPushButton*>("accept");

    std::vector<io::Recipe> recipes;
    const auto check = [&] {
        recipes.clear();
        try {
            recipes = sweeps.at(setting->currentIndex()).over(recipe, values->text());
            outcome->setText(Text::tr("Variants: %1. They share the image's pixels.").arg(recipes.size()));
        } catch (const texel::Error& error) {
            outcome->setText(error.what());
        }
        accept->setEnabled(!recipes.empty());
    };
    const auto suggest = [&] {
        values->setText(sweeps.at(setting->currentIndex()).values);
        values->selectAll();
        check();
    };
    QObject::connect(values, &QLineEdit::textChanged, &dialog, check);
    QObject::connect(setting, &QComboBox::currentIndexChanged, &dialog, suggest);
    suggest();
    values->setFocus();
    if (dialog.exec() != QDialog::Accepted || !document || recipes.empty())
        return;

    // The image itself is one of them.
    if (std::erase(recipes, recipe) == 0) {
        document->steps().set(recipes.front());
        recipes.erase(recipes.begin());
    }
    for (const io::Recipe& each : recipes)
        images.addVariant(*document, each);
}

} // namespace texelview
