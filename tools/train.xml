<tool id="splicecombo_train" name="SpliceCombo train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a model for a new species, with or without known genes</description>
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
@GENETIC_CODE@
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
        <expand macro="annotation" min="0" need="If none is chosen, the model is learnt from the genome alone."/>
        <expand macro="regions"/>
        <expand macro="method"/>
        <section name="sampling" title="Window size and false sites" expanded="false">
            <expand macro="sampling"/>
        </section>
        <expand macro="pca_settings"/>
        <expand macro="cbr_settings"/>
        <expand macro="svm_settings"/>
        <section name="advanced" title="Advanced settings" expanded="false">
            <expand macro="genetic_code"/>
            <expand macro="annotation_settings"/>
            <expand macro="context" help="Without it, each site is judged by its own window alone."/>
            <expand macro="seed"/>
        </section>
    </inputs>
    <outputs>
        <data name="model" format="npz" from_work_dir="model.npz" label="@JOB@: model (binary)"/>
    </outputs>
    <tests>
        <!-- The junctions have the type that Galaxy gives them. Workflows train on genes and on nothing. -->
        <test expect_num_outputs="1">
            <expand macro="cached_genome"/>
            <param name="annotation" value="SJ.out.tab"/>
            <section name="advanced">
                <param name="genetic_code" value="1"/>
            </section>
            <expand macro="archive_output" name="model" summary="\ALearnt a model from .*labels"/>
            <assert_command>
                <has_text text="--genetic-code 1"/>
            </assert_command>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Learns what the splice sites of a species look like. It needs only the genome, and does better
with any evidence that you have: RNA-seq junctions, protein alignments or some known genes.
It estimates how many real sites the evidence misses, and fills them in.

From a genome alone, it finds genes by itself and learns from those. That works in compact
genomes, such as those of fungi, protists, insects and small plants. Where it does not, as in
vertebrates, the tool turns to a built-in model that fits, or stops and asks for evidence.

To test the model afterwards, train on part of the genome and keep the other sequences for
*SpliceCombo evaluate*. To see a plot of each stage of training, use the tools under
*SpliceCombo stages*.

**Output**

A **model**: a binary file for the other SpliceCombo tools. *SpliceCombo info* tells what
precision and recall to expect from it. The job's summary starts with what it learnt from::

    Learnt a model from labels that cover about 70% of the sites, completed
    ]]></help>
    <expand macro="citations"/>
</tool>
