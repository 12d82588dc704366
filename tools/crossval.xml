<tool id="splicecombo_crossval" name="SpliceCombo cross-validate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>and compare methods on windows</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_2428"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
ln -s '$windows' windows &&
#if $testing.split == 'test'
    ln -s '$testing.test' test_windows &&
#end if
@SPLICECOMBO@ crossval windows
#for $name in $method
    --method $name
#end for
#if $testing.split == 'test'
    --test test_windows
#else
    --split $testing.split
    --folds $testing.folds
#end if
#if $flanks
    --flanks '$flanks'
#end if
--threshold $advanced.threshold
#if str($advanced.sensitivity)
    --sensitivity $advanced.sensitivity
#end if
#if str($advanced.false_ratio)
    --false-ratio $advanced.false_ratio
#end if
$advanced.tune
--seed $advanced.seed
@PCA_SETTINGS@
@CBR_SETTINGS@
@SVM_SETTINGS@
@THREADS@
--output report
    ]]></command>
    <inputs>
        <param name="windows" type="data" format="npz" label="Windows" help="The output of SpliceCombo extract."/>
        <param argument="--method" type="select" multiple="true" optional="false" label="Methods to compare">
            <expand macro="methods"/>
        </param>
        <conditional name="testing">
            <param argument="--split" type="select" label="Test on" help="Overlapping windows share a locus. Random folds separate them, which flatters every method.">
                <option value="auto" selected="true">Folds by locus if loci are known, else random folds</option>
                <option value="locus">Folds by locus</option>
                <option value="random">Random folds</option>
                <option value="test">A separate set of windows</option>
            </param>
            <expand macro="folds" split="auto"/>
            <expand macro="folds" split="locus"/>
            <expand macro="folds" split="random"/>
            <when value="test">
                <param argument="--test" type="data" format="npz" label="Test windows" help="Another output of SpliceCombo extract, with windows of the same size."/>
            </when>
        </conditional>
        <param argument="--flanks" type="text" optional="true" label="Flank lengths to sweep" help="Such as 10,20,50. Repeats the test with windows cut to so many bases on each side of the GT or AG.">
            <validator type="regex" message="Enter whole numbers separated by commas, such as 10,20,50">^([1-9][0-9]*(, ?[1-9][0-9]*)*)?$</validator>
        </param>
        <expand macro="pca_settings"/>
        <expand macro="cbr_settings"/>
        <expand macro="svm_settings"/>
        <section name="advanced" title="Advanced settings" expanded="false">
            <param argument="--threshold" type="select" label="Call sites at the threshold where">
                <option value="balanced" selected="true">Sensitivity equals specificity</option>
                <option value="mcc">Matthews' correlation coefficient is highest</option>
                <option value="zero">The score changes sign</option>
            </param>
            <param argument="--sensitivity" type="float" min="0" max="1" optional="true" label="Also report specificity at this sensitivity" help="If empty, Maji and Kanrar's 0.9725 for donors and 0.9651 for acceptors."/>
            <param argument="--false-ratio" type="float" min="0.1" optional="true" label="Most false windows to train on for each true one" help="If empty, all. Tests always use every window."/>
            <param argument="--tune" type="boolean" truevalue="--tune" falsevalue="" checked="false" label="Tune the empty settings inside each fold" help="This takes several times as long."/>
            <expand macro="seed"/>
        </section>
    </inputs>
    <outputs>
        <data name="summary" format="tabular" from_work_dir="report/summary.tsv" label="@JOB@: summary"/>
        <data name="folds" format="tabular" from_work_dir="report/folds.tsv" label="@JOB@: folds"/>
        <data name="measures" format="tabular" from_work_dir="report/measures.tsv" label="@JOB@: what the measures mean"/>
        <data name="metrics_json" format="json" from_work_dir="report/metrics.json" label="@JOB@: metrics as JSON"/>
        <data name="roc" format="png" from_work_dir="report/roc.png" label="@JOB@: ROC curves"/>
        <data name="precision_recall" format="png" from_work_dir="report/precision_recall.png" label="@JOB@: precision-recall curves"/>
        <data name="sweep" format="png" from_work_dir="report/flanks.png" label="@JOB@: flank sweep">
            <filter>flanks</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <param name="windows" value="windows.npz" ftype="npz"/>
            <param name="method" value="li-he"/>
            <conditional name="testing">
                <param name="split" value="random"/>
                <param name="folds" value="3"/>
            </conditional>
            <param name="flanks" value="5, 10"/>
            <output name="summary" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text text="li-he&#9;donor&#9;5&#9;12&#9;random&#9;3&#9;0."/>
                </assert_contents>
            </output>
            <output name="folds" ftype="tabular">
                <assert_contents>
                    <has_text text="&#9;mean&#9;" n="2"/>
                </assert_contents>
            </output>
            <expand macro="picture_output" name="sweep"/>
        </test>
        <test expect_num_outputs="6">
            <param name="windows" value="windows.npz" ftype="npz"/>
            <param name="method" value="wmm,mdd"/>
            <conditional name="testing">
                <param name="split" value="test"/>
                <param name="test" value="other_windows.npz" ftype="npz"/>
            </conditional>
            <output name="metrics_json" ftype="json">
                <assert_contents>
                    <has_text text="&quot;method&quot;: &quot;mdd&quot;"/>
                    <has_text_matching expression="&quot;auroc&quot;: 0\.[89]"/>
                </assert_contents>
            </output>
            <expand macro="picture_output" name="roc"/>
            <expand macro="picture_output" name="precision_recall"/>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="windows" value="windows.npz" ftype="npz"/>
            <conditional name="testing">
                <param name="split" value="test"/>
                <param name="test" value="windows.npz" ftype="npz"/>
            </conditional>
            <assert_stderr>
                <has_text_matching expression="Error: .*are also training windows"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Splits labelled windows into folds, and tests each method on each fold after training it on
the others. Everything that is learnt, the threshold included, is learnt without the test fold.
Use it to compare methods, or to repeat the experiments of the two papers cited below.

**Outputs**

The **summary** has each method's mean and standard deviation. Some of its columns, with
made-up figures::

    method  type   split  folds  sensitivity  specificity  auroc
    wmm     donor  locus  12     0.90         0.90         0.95
    wam     donor  locus  12     0.92         0.92         0.97

**Folds** has a row for each fold, with its counts of true and false calls, and the **JSON**
holds both tables. The **ROC** and **precision-recall curves** put all methods on one plot. A
**flank sweep** plots accuracy against the length of the flanks.
    ]]></help>
    <expand macro="citations"/>
</tool>
