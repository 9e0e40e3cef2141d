// Writes what follows from the program's own options and steps: the man page, the bash completion, and the
// steps' words in a form that lupdate finds. Usage: texelview-make-manual FOLDER
#include "cli/options.h"
#include "core/view/view_state.h"
#include "io/files/atomic_file.h"
#include "io/recipes/step_text.h"

using namespace texelview;

namespace {

QString roff(QString text) {
    return text.replace('-', "\\-");
}

QString entry(const QString& flag, const QString& argument, const QString& help) {
    return QString(".TP\n\\fB%1\\fR \\fI%2\\fR\n%3.\n").arg(roff(flag), roff(argument), roff(help));
}

QString manPage() {
    QString page = ".TH TEXELVIEW 1 \"\" \"Texelview " TEXELVIEW_VERSION "\"\n"
                   R"(.SH NAME
texelview \- process and compare images on the GPU or the CPU
.SH SYNOPSIS
.nf
\fBtexelview\fR [\fIFILE\fR|\fIFOLDER\fR...] [\fISTEPS\fR] [\fIOPTIONS\fR]
\fBtexelview process\fR \fIIN\fR... \fB\-o\fR \fIOUT\fR [\fISTEPS\fR] [\fIOPTIONS\fR]
\fBtexelview compare\fR \fIA B\fR... [\fIOPTIONS\fR]
\fBtexelview figure\fR \fIIN\fR... \fB\-o\fR \fIOUT\fR [\fIOPTIONS\fR]
\fBtexelview info\fR [\fIFILE\fR] [\fB\-\-json\fR]
.fi
.SH DESCRIPTION
Without a command, texelview opens its window, where Ctrl+K lists every key.
The commands need no display.
.B process
runs steps on files, folders, or a list of names on standard input (\fB\-\fR).
.B compare
measures images or folders against the first, or a saved comparison.
.B figure
sets images side by side, with labels, insets and numbers.
.B info
describes a file, or the back end in use.
.SH STEPS
Steps run in the order typed, in linear light.
)";
    for (const texel::StepInfo& info : texel::stepCatalog())
        page += entry("--" + io::text(info.name), io::text(info.argument), io::text(info.help));
    page += ".SH OPTIONS\n";
    for (const cli::OptionGroup& group : cli::optionGroups()) {
        page += QString(".SS %1\n").arg(group.title);
        for (const cli::Option& option : group.options)
            page += entry(option.name, option.argument, option.help);
    }
    page += ".SH METRICS\n";
    for (const texel::MetricInfo* metric : texel::knownMetrics())
        page += entry(io::text(metric->key), metric->isStandard ? "(always measured)" : "",
                      io::text(metric->help));
    return page + ".SH EXIT STATUS\n0 when done, 1 when a threshold was broken, and 2 on any error.\n";
}

QString completion() {
    std::vector<std::string_view> metrics{"all"};
    std::ranges::transform(texel::knownMetrics(), std::back_inserter(metrics), &texel::MetricInfo::key);
    std::vector<std::pair<QString, std::span<const std::string_view>>> choices{
        {"--filter", io::filterChoices},
        {"--edge", texel::edgeNames},
        {"--light", texel::lightNames},
        {"--depth", depthNames},
        {"--view", viewModeNames},
        {"--display", displayPathNames},
        {"--backend", backendNames},
        {"--map-kind", texelview::mapNames()},
        {"--chroma", io::chromaNames},
        {"--metrics", metrics},
        {"--pair", pairingNames},
        {"--channels", cli::channelChoiceNames},
        {"--display-colormap", texel::colorMapNames},
        {"--display-tonemap", texel::toneMapNames}};
    for (const texel::StepInfo& info : texel::stepCatalog())
        if (info.syntax == texel::Syntax::Choice)
            choices.emplace_back("--" + io::text(info.name), info.parameters[0].choices);
    QString values = "        --format) words='" + io::writableExtensions().join(' ') + "' ;;\n";
    for (const auto& [flag, names] : choices) {
        QStringList words;
        for (const std::string_view name : names)
            words << io::text(name);
        values += QString("        %1) words='%2' ;;\n").arg(flag, words.join(' '));
    }

    QString flags;
    using enum cli::Command;
    for (const auto& [pattern, command] : {std::pair{"process", Process},
                                           {"compare", Compare},
                                           {"figure", Figure},
                                           {"info", Info},
                                           {"*", Window}}) {
        QStringList words;
        for (const texel::StepInfo& info : texel::stepCatalog())
            if ((cli::withSteps & in(command)) != 0)
                words << "--" + io::text(info.name);
        for (const cli::OptionGroup& group : cli::optionGroups())
            for (const cli::Option& option : group.options)
                if ((option.commands & in(command)) != 0)
                    words << option.name;
        flags += QString("        %1) words='%2' ;;\n").arg(pattern, words.join(' '));
    }
    return QString(R"(_texelview() {
    local words=
    case $3 in
%1    esac
    [[ -z $words && $2 == -* ]] && case ${COMP_WORDS[1]} in
%2    esac
    [[ -z $words ]] && ((COMP_CWORD == 1)) && words='process compare figure info' && compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2"; ((COMP_CWORD == 1)) && compgen -f -- "$2")
}
complete -o default -F _texelview texelview
)")
        .arg(values, flags);
}

QString stepWords() {
    std::vector<std::string_view> words(io::filterChoices.begin(), io::filterChoices.end());
    words.insert(words.end(), texel::edgeNames.begin(), texel::edgeNames.end());
    for (const texel::StepInfo& info : texel::stepCatalog()) {
        words.insert(words.end(), {info.label, info.help, info.otherNames});
        for (const texel::ParameterInfo& parameter : info.parameters) {
            words.push_back(parameter.label);
            words.insert(words.end(), parameter.choiceLabels.begin(), parameter.choiceLabels.end());
        }
    }
    for (const texel::MetricInfo* metric : texel::knownMetrics())
        words.insert(words.end(), {metric->label, metric->help, metric->withoutValue});
    for (const texel::MapInfo& map : texel::mapCatalog())
        words.insert(words.end(), {map.label, map.legend});

    QString source;
    for (const std::string_view text : words)
        source += QString("QT_TRANSLATE_NOOP(\"Steps\", \"%1\");\n").arg(io::text(text).replace('"', "\\\""));
    return source;
}

} // namespace

int main(int argc, char** argv) {
    const QString folder = argc > 1 ? argv[1] : ".";
    io::writeFile(folder + "/texelview.1", manPage().toUtf8(), true);
    io::writeFile(folder + "/texelview.bash", completion().toUtf8(), true);
    io::writeFile(folder + "/step_words.cpp", stepWords().toUtf8(), true);
}
