<tool id="splicecombo_refine" name="SpliceCombo refine" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>stage 6: add context and calibrate the model</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_2425"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
@LINK_GENOME@
ln -s '$transcripts' transcripts &&
ln -s '$local_model' input &&
@SPLICECOMBO@ refine input
--genome genome
--transcripts transcripts
$advanced.context
@THREADS@
--output model.npz
    ]]></command>
    <inputs>
        <param name="local_model" type="data" format="npz" label="Local model" help="The output of SpliceCombo SVM."/>
        <expand macro="genome" label="Genome that the windows were cut from"/>
        <expand macro="transcripts"/>
        <section name="advanced" title="Advanced settings" expanded="false">
            <expand macro="context" help="Without it, the model is only calibrated."/>
        </section>
    </inputs>
    <outputs>
        <data name="model" format="npz" from_work_dir="model.npz" label="@JOB@: model (binary)"/>
    </outputs>
    <tests>
        <!-- A model of the default method is too large for test-data; a workflow tests that. -->
        <test expect_num_outputs="1">
            <param name="local_model" value="svm.npz" ftype="npz"/>
            <expand macro="cached_genome"/>
            <param name="transcripts" value="known.bed" ftype="bed12"/>
            <section name="advanced">
                <param name="context" value="false"/>
            </section>
            <expand macro="archive_output" name="model" summary="is calibrated"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

A real donor has an acceptor an exon's length upstream and another an intron's length
downstream. This stage learns how much such neighbours support a site. It also calibrates the
scores, so that about 9 in 10 sites with a probability of 0.9 are real. If the transcripts
turn out to miss many real sites, it fills those in and trains again.

**Output**

The finished **model**: a binary file for *SpliceCombo predict*. *SpliceCombo info* tells what
precision and recall to expect from it.

The job's summary reads like this::

    Donor with context, held out: average precision 0.957; at 0.5, precision 0.97, recall 0.90

@STAGES_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
