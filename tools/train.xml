<tool id="splicecombo_train" name="SpliceCombo train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a model on a genome and its known genes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_2990"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
@LINK_GENOME@
@LINK_ANNOTATION@
@SPLICECOMBO@ train
--genome genome
@ANNOTATION@
@REGIONS@
--method $method
@SAMPLING@
@PCA_SETTINGS@
@CBR_SETTINGS@
@SVM_SETTINGS@
$advanced.context
--seed $advanced.seed
@THREADS@
--output model.npz
    ]]></command>
    <expand macro="region_list"/>
    <inputs>
        <expand macro="genome"/>
        <expand macro="annotation"/>
        <expand macro="regions"/>
        <expand macro="method"/>
        <section name="sampling" title="Window size and false sites" expanded="false">
            <expand macro="sampling"/>
        </section>
        <expand macro="pca_settings"/>
        <expand macro="cbr_settings"/>
        <expand macro="svm_settings"/>
        <section name="advanced" title="Advanced settings" expanded="false">
            <expand macro="annotation_settings"/>
            <expand macro="context" help="Without it, each site is judged by its own window alone."/>
            <expand macro="seed"/>
        </section>
    </inputs>
    <outputs>
        <data name="model" format="npz" from_work_dir="model.npz" label="@JOB@: model"/>
    </outputs>
    <tests>
        <!-- The junctions have the type that Galaxy gives them. A workflow trains on genes. -->
        <test expect_num_outputs="1">
            <expand macro="cached_genome"/>
            <param name="annotation" value="SJ.out.tab"/>
            <expand macro="archive_output" name="model" summary="average precision 0\.[6-9]"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Learns what the splice sites of a species look like, from a genome and either some of its
genes or RNA-seq junctions. The annotation need not be complete: a few hundred introns are
enough to start with, and more give a better model.

To test the model afterwards, train on part of the genome and keep the other sequences for
*SpliceCombo evaluate*.

This tool runs the stages ingest, extract, PCA, CBR, SVM and refine at once. Use the separate
tools to see each stage's plots; they give the same model.

**Output**

A **model**: a binary file for *SpliceCombo predict*, *audit*, *explain* and *plot*.
*SpliceCombo info* tells what precision and recall to expect from it. The job's summary ends like
this::

    Donor with context, held out: average precision 0.957; at 0.5, precision 0.97, recall 0.90
    ]]></help>
    <expand macro="citations"/>
</tool>
