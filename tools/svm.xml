<tool id="splicecombo_svm" name="SpliceCombo SVM" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>stage 5: fit the classifier</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_2990"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
ln -s '$cases' input &&
@SPLICECOMBO@ svm input
@SVM_SETTINGS@
@THREADS@
--output svm.npz
    ]]></command>
    <inputs>
        <param name="cases" type="data" format="npz" label="Cases" help="The output of SpliceCombo CBR."/>
        <expand macro="svm_settings"/>
    </inputs>
    <outputs>
        <data name="local_model" format="npz" from_work_dir="svm.npz" label="@JOB@: local model"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="cases" value="cbr.npz" ftype="npz"/>
            <section name="svm">
                <param name="cost" value="0.25"/>
            </section>
            <expand macro="archive_output" name="local_model" summary="Donor SVM"/>
            <assert_command>
                <has_text text="--cost 0.25"/>
            </assert_command>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fits the method's classifier to the retained cases. For the default method it is a support
vector machine (SVM) with a kernel of degree 2.

**Output**

A **local model**: a binary file that judges each site by its own window. *SpliceCombo predict*
accepts it as it is, but for a genome run *SpliceCombo refine* on it first.

The job's summary reads like this::

    Donor SVM, held out: average precision 0.858; at 0.5, precision 0.87, recall 0.75

@STAGES_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
