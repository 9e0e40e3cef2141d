#pragma once

#include "model/files/opener.h"
#include "model/view/workspace.h"
#include "ui/viewport/view_input.h"

#include <QJsonArray>

namespace texelview {

/// A cell's buttons, lists and sliders, as data that the browser draws. Each shows only where it is of use.
class CellControls {
public:
    CellControls(Workspace& workspace, Opener& opener, ViewInput& input)
        : workspace_(workspace), opener_(opener), input_(input) {}

    /// As they are now.
    QJsonArray describe();
    /// A choice is its place, and a switch 0 or 1. One that has gone meanwhile does nothing.
    void set(const QString& key, double value);

    /// For all pictures.
    io::Recipe recipe;

private:
    using Setter = std::function<void(double)>;

    void add(const QString& kind, const QString& key, const QString& label, const QJsonValue& value,
             const Setter& setter, QJsonObject more = {});
    void addChoice(const QString& key, const QString& label, const QStringList& choices, int current,
                   const std::function<void(int)>& choose);
    void addModes();
    void addRivals();
    void addZoom();
    void addMap();
    void addLook();
    void addStack(Document& stack);
    void addOverlay(Document& overlay);
    void addStep(int index);
    void addNumber(int index, const texel::ParameterInfo& parameter);
    void editStep(int index, const std::function<void(texel::Step&)>& change);
    texel::Size inputSizeOf(int index) const;

    Workspace& workspace_;
    Opener& opener_;
    ViewInput& input_;
    /// Controls of one group stay together; those of "bar" lie above the picture.
    QString group_;
    double largestError_ = 0;
    QJsonArray described_;
    std::map<QString, Setter> setters_;
};

} // namespace texelview
